/* Lines of text in an encoding that the user has named. Nothing is guessed. */
#pragma once

#include <iconv.h>

#include "io/lines.h"

struct decoded_lines {
    struct line_reader reader;
    iconv_t converter;
    struct buffer pending; /* a piece may end inside a character */
    bool has_failed;
    struct cleanup closing;
};

bool is_known_encoding(const char *encoding);
/* Before the source is opened. NULL is UTF-8. False if the encoding is not known. */
bool begin_decoding(struct decoded_lines *lines, const char *encoding);
/* After the source is closed. False if the text ended at bytes that are not of that encoding. */
bool end_decoding(struct decoded_lines *lines);
