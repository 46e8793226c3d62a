#include "tools/hosttrace/lines.h"

#include <utf8proc.h>

static const char *known_binary(const char *bytes, size_t size)
{
    static const char *const FORMATS[][2] = {
        {"\x17\x08\x44tracing", "is trace-cmd's binary format; use: trace-cmd report FILE | "
                                "msprof-parse host -"},
        {"PERFILE2", "is perf's binary format, not ftrace text"},
        {"\xFD\x37zXZ", "is compressed with xz; use: xz -dc FILE | msprof-parse host -"},
        {"\x28\xB5\x2F\xFD", "is compressed with zstd; use: zstd -dc FILE | msprof-parse host -"},
        {"BZh", "is compressed with bzip2; use: bzip2 -dc FILE | msprof-parse host -"},
        {"PK\x03\x04", "is a zip archive or a workbook, not ftrace text"},
    };
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (size >= strlen(FORMATS[i][0]) &&
            memcmp(bytes, FORMATS[i][0], strlen(FORMATS[i][0])) == 0)
            return FORMATS[i][1];
    return NULL;
}

/* PowerShell's > writes UTF-16. */
static void put_wide(struct trace_lines *lines, const unsigned char *bytes, size_t size)
{
    struct buffer *out = &lines->reader.held;
    bool big = lines->encoding == ENCODING_UTF16_BIG;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)bytes[i + !big] << 8 | bytes[i + big];
        uint32_t high = lines->high_surrogate;
        lines->high_surrogate = (code & 0xFC00) == 0xD800 ? code : 0;
        if (high && (code & 0xFC00) == 0xDC00)
            code = 0x10000 + ((high & 0x3FF) << 10 | (code & 0x3FF));
        if (!lines->high_surrogate)
            out->size +=
                (size_t)utf8proc_encode_char((int32_t)code, (uint8_t *)buffer_room(out, 4));
    }
}

/* By the byte order mark, or else by the zero bytes of the first two characters. */
static enum encoding encoding_of(const unsigned char *bytes, size_t size)
{
    if (size < 4)
        return ENCODING_BYTES;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
        return ENCODING_UTF16_LITTLE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

static void decode(struct line_reader *reader, struct bytes piece)
{
    struct trace_lines *lines = (struct trace_lines *)reader;
    const unsigned char *bytes = (const unsigned char *)piece.at;
    if (lines->encoding == ENCODING_UNKNOWN) {
        lines->other_format = known_binary(piece.at, piece.size);
        lines->encoding = encoding_of(bytes, piece.size);
    }
    if (lines->encoding == ENCODING_BYTES)
        put_bytes(&reader->held, piece.at, piece.size);
    else
        put_wide(lines, bytes, piece.size);
}

void open_trace_lines(struct trace_lines *lines, const char *path)
{
    *lines =
        (struct trace_lines){.reader = {.source = {.extent = whole_file(path), .is_trace = true},
                                        .cutter.longest = LONGEST_LINE,
                                        .decode = decode}};
    open_source(&lines->reader.source);
    read_more_lines(&lines->reader);
}

struct bytes bare_line(struct bytes line)
{
    const char *at = line.at, *end = at + line.size;
    while (at < end && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t' || end[-1] == ';' ||
                        end[-1] == ','))
        end--;
    if (end - at >= 2 && *at == '"' && end[-1] == '"')
        at++, end--;
    if (end - at >= 3 && memcmp(end - 3, "\\n\\", 3) == 0)
        end -= 3;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return (struct bytes){at, (size_t)(end - at)};
}
