#include "read/import/formats.h"

#include <fnmatch.h>

#include "io/encoding.h"
#include "read/import/foreign.h"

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

static bool is_of_format(const struct exported_format *format, const struct file_head *head)
{
    if (format->sheet && !is_sheet(format->sheet, head))
        return false;
    return format->recognizes ? format->recognizes(head) : format->sheet != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
uint32_t format_by_content(const char *path, const char *encoding, const char **seems)
{
    struct decoded_lines decoded = {
        .reader.source = {.extent = whole_file(path), .is_binary = encoding != NULL}};
    begin_decoding(&decoded, encoding);
    open_source(&decoded.reader.source);
    while (decoded.reader.held.size < HEAD_BYTES && read_more_lines(&decoded.reader))
        continue;
    *seems = close_source(&decoded.reader.source);
    end_decoding(&decoded);
    struct buffer text = decoded.reader.held;
    text.size = MIN(text.size, HEAD_BYTES);
    struct file_head head = {path, {buffer_text(&text), text.size}};
    uint32_t place = 0;
    while (place < EXPORTED_FORMATS && !is_of_format(EXPORTED_FORMAT[place], &head))
        place++;
    if (!*seems)
        *seems = text.size ? foreign_kind(head.bytes) : "empty";
    buffer_release(&text);
    if (place == EXPORTED_FORMATS && encoding) /* it applies only to CSVs */
        return format_by_content(path, NULL, seems);
    return place < EXPORTED_FORMATS ? place : NO_INDEX;
}
