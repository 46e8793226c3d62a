#include "base/utf8.h"

bool is_valid_text(const char *bytes, size_t size)
{
    size_t at = 0;
    for (size_t length; at < size && (length = character_length(bytes + at, size - at));)
        at += length;
    return at == size;
}

void put_mended(struct buffer *out, const char *bytes, size_t size)
{
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = character_length(bytes + at, size - at);
        if (length)
            put_bytes(out, bytes + at, length);
        else
            put_text(out, REPLACEMENT_CHARACTER);
    }
}
