#include "io/lines.h"

bool read_more_lines(struct line_reader *lines)
{
    struct line_cutter *cutter = &lines->cutter;
    struct buffer *held = &lines->held;
    if (cutter->text.size && cutter->text.at != held->at)
        memmove(held->at, cutter->text.at, cutter->text.size);
    held->size = cutter->text.size;
    struct bytes piece = next_piece(&lines->source);
    buffer_room(held, piece.size);
    if (lines->decode)
        lines->decode(lines, piece);
    else
        put_bytes(held, piece.at, piece.size);
    cutter->text = (struct bytes){held->at, held->size};
    if (!cutter->ending)
        cutter->ending =
            !memchr(held->at, '\n', held->size) && memchr(held->at, '\r', held->size) ? '\r' : '\n';
    return piece.size > 0;
}
