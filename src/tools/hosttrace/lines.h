/* A trace's text, a line at a time, as UTF-8 and without what editors put around a line. */
#pragma once

#include "io/lines.h"

enum { LONGEST_LINE = 64 << 10 };

enum encoding { ENCODING_UNKNOWN, ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG };

struct trace_lines {
    struct line_reader reader; /* first, so that its `decode` finds the rest */
    enum encoding encoding;
    const char *other_format; /* what to say if it starts as a known kind of binary file */
    uint32_t high_surrogate;
};

/* close_source must follow. */
void open_trace_lines(struct trace_lines *lines, const char *path);
/* Takes off blanks, a spreadsheet's quotes and empty cells, and the \n\ of old systrace pages. */
struct bytes bare_line(struct bytes line);
