#include "io/encoding.h"

#include <errno.h>

static bool open_converter(iconv_t *converter, const char *encoding)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

bool is_known_encoding(const char *encoding)
{
    iconv_t converter;
    return *encoding && open_converter(&converter, encoding) && iconv_close(converter) == 0;
}

static void convert(struct line_reader *reader, struct bytes piece)
{
    enum { MOST_GROWTH = 4 };
    struct decoded_lines *lines = (struct decoded_lines *)reader;
    if (lines->has_failed || !piece.size)
        return;
    put_bytes(&lines->pending, piece.at, piece.size);
    size_t left = lines->pending.size, room = left * MOST_GROWTH;
    char *from = lines->pending.at, *to = buffer_room(&reader->held, room);
    lines->has_failed =
        iconv(lines->converter, &from, &left, &to, &room) == (size_t)-1 && errno != EINVAL;
    reader->held.size = (size_t)(to - reader->held.at);
    memmove(lines->pending.at, from, lines->pending.size = left);
}

bool begin_decoding(struct decoded_lines *lines, const char *encoding)
{
    if (!encoding)
        return true;
    if (!open_converter(&lines->converter, encoding))
        return false;
    cleanup_push(&lines->closing, close_converter, lines->converter);
    lines->reader.decode = convert;
    return true;
}

bool end_decoding(struct decoded_lines *lines)
{
    if (lines->reader.decode)
        cleanup_pop(&lines->closing);
    buffer_release(&lines->pending);
    return !lines->has_failed;
}
