/* Text and tables for a pull request. */
#include "io/escape.h"
#include "io/table_text.h"
#include "report/terminal.h"

void put_markdown_text(struct buffer *out, const char *text)
{
    struct buffer plain = {0};
    put_for_terminal(&plain, text);
    for (const char *at = buffer_text(&plain); *at; at++) {
        if (strchr("\\`*_[]<>|#~&!$", *at))
            put_char(out, '\\');
        put_char(out, *at);
        if (*at == '@' || (*at == ':' && at[1] == '/'))
            put_text(out, "&#8203;"); /* a space without width */
    }
    buffer_release(&plain);
}

void put_markdown_table(struct buffer *out, const struct table *table, struct screen screen)
{
    size_t rows = MIN(table_rows(table), screen.most_rows), count = columns_on(table, screen);
    for (size_t i = 0; i < count; i++) {
        put_text(out, "| ");
        put_markdown_text(out, heading_in(table, i));
        put_char(out, ' ');
    }
    put_text(out, "|\n");
    for (uint32_t i = 0; i < count; i++)
        put_text(out, rows && table_row(table, 0)[i].type == CELL_TEXT ? "|:--" : "|--:");
    put_text(out, "|\n");
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < count; i++) {
            const struct cell *cell = &table_row(table, row)[i];
            put_text(out, "| ");
            if (cell->type == CELL_TEXT)
                put_markdown_text(out, cell->text);
            else
                put_cell(out, cell);
            put_char(out, ' ');
        }
        put_text(out, "|\n");
    }
    if (rows < table_rows(table))
        put_format(out, "\n%s\n", rows_left_out(table, rows));
}
