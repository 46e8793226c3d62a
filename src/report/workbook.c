#include "report/workbook.h"

#ifdef MSPROF_PARSE_XLSX

#include <stdlib.h>

#include "base/number.h"
#include "io/apart.h"
#include "io/escape.h"
#include "io/single_file.h"
#include "io/table_text.h"
#include "report/terminal.h"
#include "report/text_layout.h"
#include "report/workbook_check.h"
#include "report/xlsx_library.h"

enum {
    SHEET_ROWS = 1000000,
    LONGEST_TEXT = 32000,
    WIDEST_COLUMN = 60,
    CHART_ROWS = 64,
    LINE_CHART_ROWS = 10000,
    GRID_COLOUR = 0xD9D9D9,
};

#define EXACT_IN_EXCEL INT64_C(999999999999999)

struct book {
    lxw_workbook *workbook;
    lxw_format *heading, *text, *decimals[MOST_DECIMALS + 1];
    struct buffer scratch, plain;
    uint64_t cells;
    lxw_error error;
};

static void check(struct book *book, lxw_error error)
{
    if (!book->error)
        book->error = error;
}

static void count_cell(struct book *book, lxw_error error)
{
    book->cells++;
    check(book, error);
}

static void *need(void *allocated)
{
    if (!allocated)
        scope_abandon(OUTCOME_NO_MEMORY);
    return allocated;
}

/* Excel reads _x0041_ as "A", unless its first underscore is itself written so. */
static bool starts_escape(const char *text)
{
    return text[0] == '_' && text[1] == 'x' && strspn(text + 2, "0123456789ABCDEFabcdef") == 4 &&
           text[6] == '_';
}

/* Valid UTF-8, short enough for a cell, and with nothing that XML forbids: libxlsxwriter copies
 * labels into a chart as they are, and one such character makes the chart unreadable. */
static const char *cell_text(struct book *book, const char *text)
{
    struct buffer *out = &book->scratch;
    out->size = book->plain.size = 0;
    put_for_terminal(&book->plain, text);
    for (const char *at = buffer_text(&book->plain); *at; at++) {
        if (out->size >= LONGEST_TEXT && (*at & 0xC0) != 0x80) {
            put_text(out, "...");
            break;
        }
        put_char(out, *at);
        if (starts_escape(at))
            put_text(out, "x005F_");
    }
    for (size_t i = 2; i < out->size; i++) /* U+FFFE and U+FFFF become U+FFFD */
        if (memcmp(out->at + i - 2, "\xEF\xBF", 2) == 0 && (unsigned char)out->at[i] > 0xBD)
            out->at[i] = '\xBD';
    return buffer_text(out);
}

/* Returns about how wide it is. Excel keeps 15 digits, so a longer number goes in as text. */
static size_t write_cell(struct book *book, lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column,
                         const struct cell *cell)
{
    if (cell->type == CELL_NONE)
        return 0;
    book->scratch.size = 0;
    put_cell(&book->scratch, cell);
    size_t width = text_width(buffer_text(&book->scratch));
    if (cell->type == CELL_TEXT)
        count_cell(book, xlsx.worksheet_write_string(sheet, row, column,
                                                     cell_text(book, cell->text), book->text));
    else if (cell->type == CELL_REAL)
        count_cell(book, xlsx.worksheet_write_number(sheet, row, column, cell->real,
                                                     book->decimals[cell->decimals]));
    else if (cell->type == CELL_INSTANT || cell->integer > EXACT_IN_EXCEL ||
             cell->integer < -EXACT_IN_EXCEL)
        count_cell(book, xlsx.worksheet_write_string(sheet, row, column,
                                                     buffer_text(&book->scratch), NULL));
    else if (cell->type == CELL_DURATION)
        count_cell(book, xlsx.worksheet_write_number(sheet, row, column,
                                                     (double)cell->integer / NS_PER_US,
                                                     book->decimals[3]));
    else
        count_cell(book,
                   xlsx.worksheet_write_number(sheet, row, column, (double)cell->integer, NULL));
    return width;
}

/* What the cells that a chart shows ask of its axes. */
struct chart_needs {
    bool long_labels, negative_values;
};

static struct chart_needs survey_chart(const struct table *table, uint32_t rows)
{
    enum { FITS_UNDER_A_BAR = 12 };
    struct chart_needs needs = {0};
    for (uint32_t row = 0; row < rows; row++) {
        const struct cell *label = &table_row(table, row)[table->chart.labels],
                          *value = &table_row(table, row)[table->chart.first_values];
        needs.long_labels |= label->type == CELL_TEXT && strlen(label->text) > FITS_UNDER_A_BAR;
        for (uint32_t left = table->chart.value_count; left--; value++)
            needs.negative_values |=
                value->type == CELL_REAL ? value->real < 0 : value->integer < 0;
    }
    return needs;
}

static void draw_chart(struct book *book, lxw_worksheet *sheet, const struct table *table)
{
    const struct chart *wanted = &table->chart;
    bool bars = wanted->kind == CHART_BARS;
    lxw_row_t last = MIN(table_rows(table), bars ? CHART_ROWS : LINE_CHART_ROWS);
    struct chart_needs needs = survey_chart(table, last);
    bool lying = bars && needs.long_labels;
    lxw_chart *chart =
        need(xlsx.workbook_add_chart(book->workbook, lying  ? LXW_CHART_BAR_STACKED
                                                     : bars ? LXW_CHART_COLUMN_STACKED
                                                            : LXW_CHART_LINE));
    lxw_chart_axis *label_axis = lying ? chart->y_axis : chart->x_axis;
    lxw_chart_axis *value_axis = lying ? chart->x_axis : chart->y_axis;
    for (uint32_t i = 0; i < wanted->value_count; i++) {
        lxw_col_t labels = (lxw_col_t)wanted->labels,
                  values = (lxw_col_t)(wanted->first_values + i);
        lxw_chart_series *series = need(xlsx.chart_add_series(chart, NULL, NULL));
        xlsx.chart_series_set_categories(series, table->name, 1, labels, last, labels);
        xlsx.chart_series_set_values(series, table->name, 1, values, last, values);
        xlsx.chart_series_set_name(series, column_heading(table->columns.at[values]));
    }
    xlsx.chart_title_set_name(chart, table->title ? table->title : column_heading(table->name));
    xlsx.chart_axis_set_name(label_axis, column_heading(table->columns.at[wanted->labels]));
    xlsx.chart_axis_set_num_format(value_axis, "General");
    xlsx.chart_axis_major_gridlines_set_line(value_axis, &(lxw_chart_line){.color = GRID_COLOUR});
    if (bars && !needs.negative_values) /* a bar's length must mean its value */
        xlsx.chart_axis_set_min(value_axis, 0);
    if (lying) /* the first row on top */
        xlsx.chart_axis_set_reverse(label_axis);
    double height = lying ? MAX(1.4, 0.5 + last / 14.0) : 1.4;
    check(book,
          xlsx.worksheet_insert_chart_opt(sheet, 1, (lxw_col_t)(table->columns.count + 1), chart,
                                          &(lxw_chart_options){.x_scale = 1.8, .y_scale = height}));
}

static void write_sheet(struct book *book, const struct table *table, uint32_t first)
{
    enum { FILTER_BUTTON = 4 };
    uint32_t rows = MIN(table_rows(table) - first, SHEET_ROWS), count = table->columns.count;
    lxw_worksheet *sheet = need(xlsx.workbook_add_worksheet(
        book->workbook,
        first ? format_text("%s_%u", table->name, first / SHEET_ROWS + 1) : table->name));
    size_t *widths = memory_zeroed(count, sizeof *widths);
    for (uint32_t i = 0; i < count; i++) {
        const char *heading = cell_text(book, heading_in(table, i));
        widths[i] = strlen(heading) + FILTER_BUTTON;
        count_cell(book,
                   xlsx.worksheet_write_string(sheet, 0, (lxw_col_t)i, heading, book->heading));
    }
    for (uint32_t row = 0; row < rows; row++) {
        scope_report(0, 0);
        for (uint32_t i = 0; i < count; i++) {
            size_t width =
                write_cell(book, sheet, row + 1, (lxw_col_t)i, &table_row(table, first + row)[i]);
            widths[i] = MAX(widths[i], width + 3);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        check(book, xlsx.worksheet_set_column(sheet, (lxw_col_t)i, (lxw_col_t)i,
                                              (double)MIN(widths[i], WIDEST_COLUMN), NULL));
    xlsx.worksheet_freeze_panes(sheet, 1, 0);
    check(book, xlsx.worksheet_autofilter(sheet, 0, 0, rows, (lxw_col_t)(count - 1)));
    if (table->chart.kind != CHART_NONE && rows && !first)
        draw_chart(book, sheet, table);
}

static void write_verdict(struct book *book, const struct answer *answer)
{
    enum { WIDTH = 140 };
    lxw_worksheet *sheet = need(xlsx.workbook_add_worksheet(book->workbook, "verdict"));
    lxw_format *wrapped = need(xlsx.workbook_add_format(book->workbook));
    xlsx.format_set_text_wrap(wrapped);
    check(book, xlsx.worksheet_set_column(sheet, 0, 0, WIDTH, NULL));
    count_cell(book, xlsx.worksheet_write_string(sheet, 0, 0, cell_text(book, answer->title),
                                                 book->heading));
    for (uint32_t i = 0; i < MIN(answer->verdict.count, SHEET_ROWS); i++)
        count_cell(book, xlsx.worksheet_write_string(
                             sheet, i + 1, 0, cell_text(book, answer->verdict.at[i]), wrapped));
}

struct book_request {
    const char *path;
    const struct answer *answer;
};

/* In a process of its own, whose end frees the workbook. */
static const char *write_book(const void *context)
{
    enum { HEADING_COLOUR = 0xDDE6F2 };
    const struct book_request *request = context;
    const struct answer *answer = request->answer;
    const char *temporary = request->path, *problem = load_xlsx_library();
    if (problem)
        return problem;
    /* Its scratch files go beside the output, since /tmp may be absent or small. */
    lxw_workbook_options options = {
        .tmpdir = format_text("%.*s", (int)(strrchr(temporary, '/') + 1 - temporary), temporary)};
    struct book book = {.workbook = need(xlsx.workbook_new_opt(temporary, &options))};
    book.heading = need(xlsx.workbook_add_format(book.workbook));
    xlsx.format_set_bold(book.heading);
    xlsx.format_set_bg_color(book.heading, HEADING_COLOUR);
    book.text = need(xlsx.workbook_add_format(book.workbook));
    xlsx.format_set_indent(book.text, 1); /* apart from the number on its left */
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        book.decimals[decimals] = need(xlsx.workbook_add_format(book.workbook));
        xlsx.format_set_num_format(book.decimals[decimals], format_text("%.*f", decimals, 0.0));
    }
    write_verdict(&book, answer);
    array_each (table, &answer->tables)
        for (uint32_t first = 0; !first || first < table_rows(*table); first += SHEET_ROWS)
            write_sheet(&book, *table, first);
    struct workbook_counts counts = {book.cells, book.workbook->sst->unique_count};
    check(&book, xlsx.workbook_close(book.workbook));
    if (book.error == LXW_ERROR_MEMORY_MALLOC_FAILED)
        scope_abandon(OUTCOME_NO_MEMORY);
    if (book.error)
        return xlsx.lxw_strerror(book.error);
    return is_whole_workbook(temporary, counts)
               ? NULL
               : "a part of it was cut short: the disk is full, or a limit on file size or memory "
                 "was reached";
}

static const char *fill(const char *temporary, int descriptor, const void *answer)
{
    (void)descriptor;
    return run_apart(write_book, &(struct book_request){temporary, answer},
                     "libxlsxwriter crashed, as it does when memory runs out");
}

bool write_workbook(const char *path, const struct answer *answer, diagnostic_list *diagnostics)
{
    return write_file_with(path, fill, answer, diagnostics);
}

#else

bool write_workbook(const char *path, const struct answer *answer, diagnostic_list *diagnostics)
{
    (void)answer;
    diagnose(diagnostics, SEVERITY_ERROR, path, "this program was built without libxlsxwriter");
    return false;
}

#endif
