#include "report/workbook_check.h"

#include <unistd.h>
#include <zlib.h>

#include "base/cursor.h"
#include "io/files.h"

enum { ZIP_HEADER_BYTES = 30, ZIP_LENGTHS_AT = 26, CHUNK_BYTES = 16 << 10 };

struct tag_count {
    uint32_t recent; /* the last four bytes */
    int64_t opened, closed;
    struct workbook_counts found;
};

static bool ends_in(uint32_t recent, const char *text)
{
    for (size_t left = strlen(text); left--; recent >>= 8)
        if ((char)recent != text[left])
            return false;
    return true;
}

/* Text and attributes have their angle brackets escaped, so each one belongs to a tag. */
static void count_tags(struct tag_count *tags, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint32_t recent = tags->recent = tags->recent << 8 | bytes[i];
        if (ends_in(recent, "</") || ends_in(recent, "/>") || ends_in(recent, "?>"))
            tags->closed++;
        else if (ends_in(recent >> 8, "<"))
            tags->opened++;
        tags->found.cells += ends_in(recent, "<c ");
        tags->found.strings += ends_in(recent, "<si>");
    }
}

/* Moves `offset` past the deflated part that starts there. */
static bool read_part(int descriptor, uint64_t *offset, struct tag_count *tags)
{
    unsigned char packed[CHUNK_BYTES], text[CHUNK_BYTES];
    z_stream stream = {0};
    int64_t before = tags->opened;
    int status = inflateInit2(&stream, -MAX_WBITS);
    while (status == Z_OK) {
        if (!stream.avail_in) {
            ssize_t got = read_at(descriptor, packed, sizeof packed, *offset + stream.total_in);
            stream.next_in = packed;
            stream.avail_in = got > 0 ? (uInt)got : 0;
        }
        stream.next_out = text;
        stream.avail_out = sizeof text;
        status = inflate(&stream, Z_NO_FLUSH);
        count_tags(tags, text, sizeof text - stream.avail_out);
    }
    *offset += stream.total_in;
    inflateEnd(&stream);
    return status == Z_STREAM_END && tags->opened > before && tags->opened == tags->closed;
}

bool is_whole_workbook(const char *path, struct workbook_counts wanted)
{
    uint64_t size, offset = 0;
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return false;
    struct tag_count tags = {0};
    uint8_t header[ZIP_HEADER_BYTES];
    bool whole;
    while ((whole = read_at(descriptor, header, sizeof header, offset) == sizeof header) &&
           memcmp(header, "PK\3\4", 4) == 0) {
        struct cursor lengths = {header + ZIP_LENGTHS_AT, ZIP_HEADER_BYTES - ZIP_LENGTHS_AT};
        offset += sizeof header + read_u16(&lengths); /* the name */
        offset += read_u16(&lengths);                 /* extra fields */
        whole = read_part(descriptor, &offset, &tags);
        if (!whole)
            break;
    }
    close(descriptor);
    return whole && tags.found.cells == wanted.cells && tags.found.strings == wanted.strings;
}
