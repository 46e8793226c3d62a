/* Text measured as a terminal draws it: a Chinese character takes two columns, and an accent none.
 * The text must have been through put_for_terminal. */
#pragma once

#include "base/buffer.h"

size_t text_width(const char *text);
/* With "..." for its middle if it is too wide: names share their starts, and differ at both ends.
 */
void put_shortened(struct buffer *out, const char *text, size_t width);
/* Puts what fits in `width`, broken at a space if there is one, and returns the rest. */
const char *put_first_line(struct buffer *out, const char *text, size_t width);
/* Whole lines, the later ones indented. The first starts at `indent` if `is_begun`. A width of 0
 * is no limit. */
void put_wrapped(struct buffer *out, const char *text, size_t width, size_t indent, bool is_begun);
void end_line(struct buffer *out);
