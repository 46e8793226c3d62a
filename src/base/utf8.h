/* Text is valid UTF-8 without a NUL. */
#pragma once

#include <utf8proc.h>

#include "base/buffer.h"

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

/* The length of the character at the start, or 0 if there is none. */
static inline size_t character_length(const char *bytes, size_t size)
{
    if ((unsigned char)*bytes < 0x80)
        return *bytes != 0;
    int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)size, &code);
    return length > 0 ? (size_t)length : 0;
}

bool is_valid_text(const char *bytes, size_t size);
/* Each NUL, and each byte that is not part of a character, becomes U+FFFD. */
void put_mended(struct buffer *out, const char *bytes, size_t size);
