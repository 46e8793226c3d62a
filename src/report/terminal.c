#include "report/terminal.h"

#include "base/texts.h"
#include "io/escape.h"
#include "io/table_text.h"

enum { GAP = 2, INDENT = 2, NARROWEST_TEXT = 16 };

const char *column_heading(const char *key)
{
    static const char *const UNITS[][2] = {{"_us", " (us)"},         {"_ms", " (ms)"},
                                           {"_percent", " (%)"},     {"_mb", " (MB)"},
                                           {"_kb", " (KB)"},         {"_gb_per_s", " (GB/s)"},
                                           {"_tb_per_s", " (TB/s)"}, {"_mhz", " (MHz)"},
                                           {"_per_s", " (/s)"},      {"", ""}};
    size_t unit = 0;
    while (!ends_with(key, UNITS[unit][0]))
        unit++;
    char *heading =
        format_text("%.*s%s", (int)(strlen(key) - strlen(UNITS[unit][0])), key, UNITS[unit][1]);
    for (char *at = heading; (at = strchr(at, '_'));)
        *at = ' ';
    return heading;
}

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

static size_t characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += starts_character(*text);
    return count;
}

/* Valid until the buffer changes. */
static const char *shown(struct buffer *scratch, const struct cell *cell)
{
    scratch->size = 0;
    if (cell->type == CELL_TEXT)
        put_for_terminal(scratch, cell->text);
    else if (cell->type == CELL_NONE)
        put_char(scratch, '-');
    else
        put_cell(scratch, cell);
    return buffer_text(scratch);
}

struct column {
    const char *heading;
    size_t width;
    bool is_text;
};

static void put_padded(struct buffer *out, const char *text, const struct column *column)
{
    size_t length = characters(text);
    put_format(out, "%*s", GAP, "");
    if (length > column->width) {
        for (size_t left = column->width - 3; left || !starts_character(*text); text++) {
            left -= starts_character(*text);
            put_char(out, *text);
        }
        put_text(out, "...");
        return;
    }
    int padding = (int)(column->width - length);
    put_format(out, "%*s%s%*s", column->is_text ? 0 : padding, "", text,
               column->is_text ? padding : 0, "");
}

static void end_line(struct buffer *out)
{
    while (out->size && out->at[out->size - 1] == ' ')
        out->size--;
    put_char(out, '\n');
}

static void fit_columns(struct column *columns, size_t count, size_t width)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += GAP + columns[i].width;
    while (total > width) {
        struct column *widest = NULL;
        for (struct column *column = columns; column < columns + count; column++)
            if (column->is_text && column->width > (widest ? widest->width : NARROWEST_TEXT))
                widest = column;
        if (!widest)
            break;
        widest->width--;
        total--;
    }
}

void put_terminal_table(struct buffer *out, const struct table *table, struct screen screen)
{
    size_t rows = MIN(table_rows(table), screen.most_rows), count = columns_on(table, screen);
    struct column *columns = memory_zeroed(count, sizeof *columns);
    struct buffer scratch = {0};
    for (size_t i = 0; i < count; i++) {
        columns[i].heading = column_heading(table->columns.at[i]);
        columns[i].width = characters(columns[i].heading);
        for (size_t row = 0; row < rows; row++) {
            size_t width = characters(shown(&scratch, &table_row(table, row)[i]));
            columns[i].width = MAX(columns[i].width, width);
            columns[i].is_text |= table_row(table, row)[i].type == CELL_TEXT;
        }
    }
    if (screen.width)
        fit_columns(columns, count, screen.width);
    for (size_t i = 0; i < count; i++)
        put_padded(out, columns[i].heading, &columns[i]);
    end_line(out);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < count; i++)
            put_padded(out, shown(&scratch, &table_row(table, row)[i]), &columns[i]);
        end_line(out);
    }
    if (rows < table_rows(table))
        put_format(out, "%*s... and %zu more\n", INDENT, "", table_rows(table) - rows);
    buffer_release(&scratch);
    memory_release(columns);
}

void put_terminal_record(struct buffer *out, const struct table *table, size_t row)
{
    struct buffer scratch = {0};
    size_t width = 0;
    array_each (key, &table->columns)
        width = MAX(width, strlen(column_heading(*key)));
    for (uint32_t i = 0; i < table->columns.count; i++) {
        put_format(out, "%*s%-*s%s", INDENT, "", (int)width + GAP,
                   column_heading(table->columns.at[i]),
                   shown(&scratch, &table_row(table, row)[i]));
        end_line(out);
    }
    buffer_release(&scratch);
}
