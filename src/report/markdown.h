/* Text and tables for a pull request. */
#pragma once

#include "base/buffer.h"
#include "report/terminal.h"

/* It cannot become markup, a link or a mention. */
void put_markdown_text(struct buffer *out, const char *text);
void put_markdown_table(struct buffer *out, const struct table *table, struct screen screen);
