#include "tools/hosttrace/lines.h"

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

static void put_utf8(struct buffer *out, uint32_t code)
{
    static const unsigned char LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put_char(out, (char)(LEADS[more] | code >> 6 * more));
    while (more--)
        put_char(out, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

/* PowerShell's > writes UTF-16. */
static void put_wide(struct lines *lines, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)lines->wide;
    bool big = lines->encoding == ENCODING_UTF16_BIG;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)bytes[i + !big] << 8 | bytes[i + big];
        uint32_t high = lines->high_surrogate;
        lines->high_surrogate = (code & 0xFC00) == 0xD800 ? code : 0;
        if (high && (code & 0xFC00) == 0xDC00)
            code = 0x10000 + ((high & 0x3FF) << 10 | (code & 0x3FF));
        if (!lines->high_surrogate)
            put_utf8(&lines->text, code);
    }
}

/* Drops the lines that have been given, and appends more text. */
static bool read_more(struct lines *lines)
{
    struct buffer *text = &lines->text;
    text->size -= lines->next;
    memmove(text->at, text->at + lines->next, text->size);
    lines->next = 0;
    bool wide = lines->encoding != ENCODING_BYTES;
    size_t got = read_source(&lines->source, wide ? lines->wide : buffer_room(text, SOURCE_CHUNK),
                             SOURCE_CHUNK);
    if (wide)
        put_wide(lines, got);
    else
        text->size += got;
    lines->bytes += got;
    return got > 0;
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

void open_lines(struct lines *lines, const char *path)
{
    struct buffer *text = &lines->text;
    open_source(&lines->source, path);
    buffer_room(text, SOURCE_CHUNK + LONGEST_LINE);
    read_more(lines);
    lines->other_format = known_binary(text->at, text->size);
    lines->encoding = encoding_of((const unsigned char *)text->at, text->size);
    if (lines->encoding != ENCODING_BYTES) {
        size_t size = text->size;
        lines->wide = memcpy(memory_zeroed(SOURCE_CHUNK, 1), text->at, size);
        text->size = 0;
        put_wide(lines, size);
    }
    bool only_returns = !memchr(text->at, '\n', text->size) && memchr(text->at, '\r', text->size);
    lines->line_end = only_returns ? '\r' : '\n';
}

/* Also takes off a spreadsheet's quotes and empty cells, and the \n\ of old systrace pages. */
static struct bytes trimmed(const char *at, const char *end)
{
    if (end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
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

bool next_line(struct lines *lines, struct bytes *line)
{
    for (bool more = true;; more = read_more(lines)) {
        const char *at = lines->text.at + lines->next;
        size_t left = lines->text.size - lines->next;
        const char *end = memchr(at, lines->line_end, left);
        size_t size = end ? (size_t)(end - at) : left;
        if (!end && more && size <= LONGEST_LINE)
            continue;
        if (!end && !size)
            return false;
        bool skipped = lines->skipping || size > LONGEST_LINE;
        lines->next += size + (end != NULL);
        lines->number += !lines->skipping;
        lines->too_long += skipped && !lines->skipping;
        lines->skipping = skipped && !end;
        *line = trimmed(at, skipped ? at : at + size);
        return true;
    }
}
