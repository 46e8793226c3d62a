/* A source's text, a line at a time, as UTF-8 and without what editors put around a line. */
#pragma once

#include "base/intern.h"
#include "tools/hosttrace/source.h"

enum { LONGEST_LINE = 64 << 10 };

enum encoding { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG };

struct lines {
    struct source source;
    enum encoding encoding;
    const char *other_format; /* what to say if it starts as a known kind of binary file */
    char line_end;
    struct buffer text;
    size_t next; /* in the text */
    char *wide;  /* UTF-16 on its way in */
    uint32_t high_surrogate;
    uint64_t number;   /* of the line last given */
    uint64_t bytes;    /* unpacked so far */
    uint64_t too_long; /* lines; each is given as an empty one */
    bool skipping;     /* the rest of such a line */
};

/* Start from all zeros, with close_source pushed as a cleanup for `source`. */
void open_lines(struct lines *lines, const char *path);
/* The line is valid until the next call. False at the end. */
bool next_line(struct lines *lines, struct bytes *line);
