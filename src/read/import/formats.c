#include "read/import/formats.h"

#include <fnmatch.h>

#include "io/source.h"

enum { HEAD_BYTES = 64 << 10 };

#define ADDRESS_OF_FORMAT(name) &(name),
const struct exported_format *const EXPORTED_FORMAT[] = {EACH_FORMAT(ADDRESS_OF_FORMAT)};

uint32_t format_by_name(const char *name)
{
    char plain[256], pattern[64];
    size_t length = strlen(name) - (ends_with(name, ".gz") ? strlen(".gz") : 0);
    if (length >= sizeof plain)
        return NO_INDEX;
    *(char *)mempcpy(plain, name, length) = '\0';
    for (uint32_t place = 0; place < EXPORTED_FORMATS; place++) {
        for (const char *at = EXPORTED_FORMAT[place]->patterns; *at; at += strspn(at, " ")) {
            length = MIN(strcspn(at, " "), sizeof pattern - 1);
            *(char *)mempcpy(pattern, at, length) = '\0';
            if (fnmatch(pattern, plain, FNM_CASEFOLD) == 0)
                return place;
            at += length;
        }
    }
    return NO_INDEX;
}

uint32_t format_by_content(const char *path, const char **seems)
{
    struct byte_source source = {.extent = whole_file(path)};
    struct buffer text = {0};
    open_source(&source);
    for (struct bytes piece; text.size < HEAD_BYTES && (piece = next_piece(&source)).size;)
        put_bytes(&text, piece.at, MIN(piece.size, HEAD_BYTES - text.size));
    *seems = close_source(&source);
    struct file_head head = {path, {buffer_text(&text), text.size}};
    uint32_t place = 0;
    while (place < EXPORTED_FORMATS &&
           !(EXPORTED_FORMAT[place]->recognizes && EXPORTED_FORMAT[place]->recognizes(&head)))
        place++;
    if (!*seems && !text.size)
        *seems = "empty";
    buffer_release(&text);
    return place < EXPORTED_FORMATS ? place : NO_INDEX;
}
