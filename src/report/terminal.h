/* Tables as aligned text or as Markdown. Their columns are JSON keys such as total_us, shown as
 * "total (us)". */
#pragma once

#include "base/buffer.h"
#include "base/table.h"

const char *column_heading(const char *key);
const char *heading_in(const struct table *table, size_t column);
const char *rows_left_out(const struct table *table, size_t rows_shown);

struct screen {
    size_t most_rows;
    size_t width; /* 0 for no limit */
    /* Only the table's columns_shown, a line a row: what is too wide is shortened or left out, and
     * a last line says so. Otherwise long text wraps, and further columns follow below. */
    bool is_brief;
};

static inline uint32_t columns_on(const struct table *table, struct screen screen)
{
    return screen.is_brief && table->columns_shown ? table->columns_shown : table->columns.count;
}

/* Untrusted text as a line, which wraps at `width` unless that is 0. */
void put_terminal_line(struct buffer *out, const char *text, size_t width);
void put_terminal_table(struct buffer *out, const struct table *table, struct screen screen);
/* One row, a line for each column. */
void put_terminal_record(struct buffer *out, const struct table *table, size_t row, size_t width);

/* For a pull request. It cannot become markup, a link or a mention. */
void put_markdown_text(struct buffer *out, const char *text);
void put_markdown_table(struct buffer *out, const struct table *table, struct screen screen);
