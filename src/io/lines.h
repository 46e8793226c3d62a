/* Text a line at a time, without endings and byte order marks. */
#pragma once

#include "io/source.h"

/* Cuts the text that is at hand. More may be put behind what is left of it. */
struct line_cutter {
    struct bytes text;
    size_t longest;
    uint64_t number;   /* of the line last given */
    uint64_t too_long; /* lines; each is given as one or more that have no `at` */
    size_t searched;   /* so many bytes of the text are known to hold no ending */
    char ending;
    bool skipping; /* the rest of a line that is too long */
};

static inline struct line_cutter lines_of(const char *text)
{
    return (struct line_cutter){.text = {text, strlen(text)}, .longest = SIZE_MAX, .ending = '\n'};
}

/* False if no whole line is left. `is_all`: the end of the text ends a line too. */
static inline bool cut_line(struct line_cutter *in, bool is_all, struct bytes *line)
{
    struct bytes text = in->text;
    if (!text.size)
        return false;
    const char *end = memchr(text.at + in->searched, in->ending, text.size - in->searched);
    size_t size = end ? (size_t)(end - text.at) : text.size, used = size + (end != NULL);
    if (!end && !is_all && size <= in->longest) {
        in->searched = size;
        return false;
    }
    in->searched = 0;
    in->text = (struct bytes){text.at + used, text.size - used};
    in->number += !in->skipping;
    if (in->skipping || size > in->longest) {
        in->too_long += !in->skipping;
        in->skipping = !end;
        *line = (struct bytes){0};
        return true;
    }
    size -= size && text.at[size - 1] == '\r';
    *line = without_byte_order_mark((struct bytes){text.at, size});
    return true;
}

/* Open the source and set the cutter's `longest`; the ending is that of the first piece. */
struct line_reader {
    struct byte_source source;
    struct line_cutter cutter;
    struct buffer held;
    /* Appends a piece to `held` as UTF-8. NULL if it is that already. */
    void (*decode)(struct line_reader *lines, struct bytes piece);
};

/* Drops the lines that have been given, and appends a piece. False at the end. */
bool read_more_lines(struct line_reader *lines);

/* The line is valid until the next call. False at the end. */
static inline bool next_line(struct line_reader *lines, struct bytes *line)
{
    while (!cut_line(&lines->cutter, false, line))
        if (!read_more_lines(lines))
            return cut_line(&lines->cutter, true, line);
    return true;
}
