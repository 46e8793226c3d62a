#include "report/terminal.h"

#include "base/texts.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "report/text_layout.h"

enum { GAP = 2, INDENT = 2, NARROWEST_TEXT = 26, NARROWEST_WRAPPED = 32 };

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

const char *heading_in(const struct table *table, size_t column)
{
    struct buffer plain = {0};
    const char *key = table->columns.at[column];
    put_for_terminal(&plain, table->has_own_headings ? key : column_heading(key));
    return buffer_text(&plain);
}

const char *rows_left_out(const struct table *table, size_t rows_shown)
{
    return table->is_excerpt ? "... and more"
                             : format_text("... and %zu more", table_rows(table) - rows_shown);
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

struct screen_column {
    uint32_t index;
    const char *heading;
    size_t width, widest_cell;
    size_t unbroken; /* the width of the widest cell, or of the heading's longest word */
    size_t least;    /* less than that only for text */
    bool is_text, is_blank;
    struct buffer cell;
    const char *rest; /* of the cell that is being put */
};

typedef ARRAY(struct screen_column) screen_columns;

static size_t longest_word(const char *heading)
{
    size_t longest = 0;
    for (const char *at = heading; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        longest = MAX(longest, length);
        at += length;
    }
    return longest;
}

static struct screen_column measure(const struct table *table, uint32_t index, struct screen screen)
{
    struct screen_column column = {
        .index = index, .heading = heading_in(table, index), .is_blank = true};
    for (size_t row = 0; row < screen.most_rows; row++) {
        const struct cell *cell = &table_row(table, row)[index];
        size_t width = text_width(shown(&column.cell, cell));
        column.widest_cell = MAX(column.widest_cell, width);
        column.is_text |= cell->type == CELL_TEXT;
        column.is_blank &= cell->type == CELL_NONE || !width;
    }
    buffer_release(&column.cell);
    size_t word = longest_word(column.heading);
    size_t narrowest = screen.is_brief ? NARROWEST_TEXT : NARROWEST_WRAPPED;
    column.width = MAX(column.widest_cell, text_width(column.heading));
    column.unbroken = MAX(column.widest_cell, word);
    column.least = column.is_text ? MAX(word, MIN(column.unbroken, narrowest)) : column.unbroken;
    return column;
}

static size_t least_width(const screen_columns *columns)
{
    size_t total = 0;
    array_each (column, columns)
        total += GAP + column->least;
    return total;
}

/* Headings wrap first, and then the widest text gives way. */
static void narrow(screen_columns *columns, size_t width)
{
    size_t total = 0;
    array_each (column, columns)
        total += GAP + column->width;
    if (total <= width)
        return;
    total = 0;
    array_each (column, columns) {
        column->width = MIN(column->unbroken, MAX(width, column->least));
        total += GAP + column->width;
    }
    for (; total > width; total--) {
        struct screen_column *widest = NULL;
        array_each (column, columns)
            if (column->width > column->least && (!widest || column->width > widest->width))
                widest = column;
        if (!widest)
            break;
        widest->width--;
    }
}

/* The `rest` of each column side by side, on as many lines as they take. */
static void put_lines(struct buffer *out, screen_columns *columns, bool wraps)
{
    struct buffer piece = {0};
    for (bool more = true; more; end_line(out)) {
        more = false;
        array_each (column, columns) {
            piece.size = 0;
            if (wraps)
                column->rest = put_first_line(&piece, column->rest, column->width);
            else
                put_shortened(&piece, column->rest, column->width);
            more |= wraps && *column->rest;
            size_t used = text_width(buffer_text(&piece));
            int padding = (int)(column->width - MIN(used, column->width));
            put_format(out, "%*s%s%*s", GAP + (column->is_text ? 0 : padding), "",
                       buffer_text(&piece), column->is_text ? padding : 0, "");
        }
    }
    buffer_release(&piece);
}

static void put_columns(struct buffer *out, const struct table *table, screen_columns *columns,
                        struct screen screen)
{
    if (screen.width)
        narrow(columns, screen.width);
    array_each (column, columns)
        column->rest = column->heading;
    put_lines(out, columns, true);
    for (size_t row = 0; row < screen.most_rows; row++) {
        array_each (column, columns)
            column->rest = shown(&column->cell, &table_row(table, row)[column->index]);
        put_lines(out, columns, !screen.is_brief);
    }
    array_each (column, columns)
        buffer_release(&column->cell);
}

/* Each further part repeats the first column, by which its rows are known. */
static void put_in_parts(struct buffer *out, const struct table *table, const screen_columns *all,
                         struct screen screen)
{
    screen_columns part = {0};
    array_each (column, all) {
        if (screen.width && part.count > 1 &&
            least_width(&part) + GAP + column->least > screen.width) {
            put_columns(out, table, &part, screen);
            put_char(out, '\n');
            part.count = 0;
            array_push(&part, all->at[0]);
        }
        array_push(&part, *column);
    }
    put_columns(out, table, &part, screen);
    array_release(&part);
}

/* Columns with nothing in them go first, and then those on the right. */
static void leave_out(screen_columns *columns, size_t width)
{
    while (columns->count > 1 && least_width(columns) > width) {
        struct screen_column *gone = array_last(columns);
        array_each (column, columns)
            if (column->is_blank)
                gone = column;
        memmove(gone, gone + 1, (size_t)(array_last(columns) - gone) * sizeof *gone);
        columns->count--;
    }
}

static void put_omissions(struct buffer *out, const struct table *table,
                          const screen_columns *columns, struct screen screen)
{
    struct buffer said = {0};
    if (screen.most_rows < table_rows(table))
        put_format(&said, "; %s", rows_left_out(table, screen.most_rows));
    const char *lead = "; shortened:";
    array_each (column, columns) {
        if (screen.is_brief && column->width < column->widest_cell) {
            put_format(&said, "%s %s", lead, column->heading);
            lead = ",";
        }
    }
    lead = "; no room for:";
    for (uint32_t i = 0, kept = 0; i < columns_on(table, screen); i++) {
        if (kept < columns->count && columns->at[kept].index == i) {
            kept++;
        } else {
            put_format(&said, "%s %s", lead, heading_in(table, i));
            lead = ",";
        }
    }
    if (said.size) {
        put_format(out, "%*s", INDENT, "");
        put_wrapped(out, buffer_text(&said) + strlen("; "), screen.width, INDENT, true);
    }
    buffer_release(&said);
}

void put_terminal_table(struct buffer *out, const struct table *table, struct screen screen)
{
    screen_columns columns = {0};
    screen.most_rows = MIN(table_rows(table), screen.most_rows);
    for (uint32_t i = 0; i < columns_on(table, screen); i++)
        array_push(&columns, measure(table, i, screen));
    if (screen.is_brief && screen.width) {
        leave_out(&columns, screen.width);
        put_columns(out, table, &columns, screen);
    } else {
        put_in_parts(out, table, &columns, screen);
    }
    put_omissions(out, table, &columns, screen);
    array_release(&columns);
}

void put_terminal_line(struct buffer *out, const char *text, size_t width)
{
    struct buffer plain = {0};
    put_for_terminal(&plain, text);
    put_wrapped(out, buffer_text(&plain), width, INDENT + strspn(text, " "), false);
    buffer_release(&plain);
}

void put_terminal_record(struct buffer *out, const struct table *table, size_t row, size_t width)
{
    struct buffer scratch = {0};
    size_t keys = 0;
    for (uint32_t i = 0; i < table->columns.count; i++)
        keys = MAX(keys, strlen(heading_in(table, i)));
    for (uint32_t i = 0; i < table->columns.count; i++) {
        put_format(out, "%*s%-*s", INDENT, "", (int)keys + GAP, heading_in(table, i));
        put_wrapped(out, shown(&scratch, &table_row(table, row)[i]), width, INDENT + keys + GAP,
                    true);
    }
    buffer_release(&scratch);
}
