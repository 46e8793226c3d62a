#include "cli/results.h"

#include <inttypes.h>

#include "base/number.h"
#include "cli/console.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "report/terminal.h"

enum {
    CHUNK_BYTES = 1 << 16,
    PAGE_ROWS = 5000,      /* that are aligned together */
    SHEET_CELL_BYTES = 160 /* ours and libxlsxwriter's */
};

struct result_printer {
    struct statements *statements;
    const struct presentation *presentation;
    struct buffer out;
    struct json json;
    struct table *page, *sheet;
    struct interner sheet_texts;
    bool has_printed;
};

/* Fifteen digits, which hide the noise of a sum. It stays a real to whoever reads it. */
static void put_significant(struct buffer *out, double value)
{
    size_t start = out->size;
    if (fabs(value) < 1e12 && round_to(value, 3) == value) {
        put_real(out, value, 3);
        return;
    }
    put_format(out, "%.15g", value);
    if (!strpbrk(buffer_text(out) + start, ".e"))
        put_text(out, ".0");
}

static void put_row_as_csv(struct result_printer *printer)
{
    const struct cell *cell = printer->statements->row;
    for (uint32_t left = printer->statements->columns.count; left--; cell++) {
        if (cell->type == CELL_TEXT)
            put_csv_cell(&printer->out, cell->text);
        else if (cell->type == CELL_REAL)
            put_significant(&printer->out, cell->real);
        else
            put_cell(&printer->out, cell);
        put_char(&printer->out, left ? ',' : '\n');
    }
}

static void put_row_as_json(struct result_printer *printer)
{
    const struct cell *cell = printer->statements->row;
    json_begin_object(&printer->json, NULL);
    array_each (column, &printer->statements->columns) {
        if (cell->type == CELL_REAL)
            put_significant(json_member(&printer->json, *column), cell->real);
        else
            json_cell(&printer->json, *column, cell);
        cell++;
    }
    json_end_object(&printer->json);
}

/* Three for each column of reals, and more where a small number needs them to show three digits. */
static void choose_decimals(struct table *table)
{
    for (uint32_t i = 0; i < table->columns.count; i++) {
        unsigned decimals = 3;
        for (uint32_t at = i; at < table->cells.count; at += table->columns.count) {
            const struct cell *cell = &table->cells.at[at];
            while (cell->type == CELL_REAL && decimals < MOST_DECIMALS &&
                   fabs(cell->real) < pow(10, 2.0 - decimals) &&
                   round_to(cell->real, decimals) != round_to(cell->real, MOST_DECIMALS))
                decimals++;
        }
        for (uint32_t at = i; at < table->cells.count; at += table->columns.count)
            table->cells.at[at].decimals = decimals;
    }
}

static void put_page(struct result_printer *printer)
{
    struct table *page = printer->page;
    struct screen screen = {.most_rows = SIZE_MAX, .width = result_width()};
    choose_decimals(page);
    put_text(&printer->out, printer->has_printed ? "\n" : "");
    (printer->presentation->format == FORMAT_MARKDOWN ? put_markdown_table : put_terminal_table)(
        &printer->out, page, screen);
    printer->has_printed = true;
    array_each (cell, &page->cells)
        if (cell->type == CELL_TEXT)
            memory_release((void *)cell->text);
    page->cells.count = 0;
}

static void put_row(struct result_printer *printer)
{
    const struct statements *statements = printer->statements;
    if (printer->presentation->format == FORMAT_CSV) {
        put_row_as_csv(printer);
    } else if (printer->presentation->format == FORMAT_JSON) {
        put_row_as_json(printer);
    } else {
        if (table_rows(printer->page) == PAGE_ROWS)
            put_page(printer);
        for (uint32_t i = 0; i < statements->columns.count; i++) {
            struct cell *cell = array_add(&printer->page->cells, statements->row[i]);
            if (cell->type == CELL_TEXT)
                cell->text = format_text("%s", cell->text);
        }
    }
    if (printer->out.size >= CHUNK_BYTES)
        print_result(&printer->out);
}

/* A workbook is made whole, so it counts towards the query's memory. */
static void add_to_sheet(struct result_printer *printer)
{
    struct statements *statements = printer->statements;
    struct interner *texts = &printer->sheet_texts;
    for (uint32_t i = 0; i < statements->columns.count; i++) {
        struct cell *cell = array_add(&printer->sheet->cells, statements->row[i]);
        statements->store->bytes += SHEET_CELL_BYTES;
        if (cell->type != CELL_TEXT)
            continue;
        size_t size = strlen(cell->text);
        uint32_t before = texts->entries.count, id = intern(texts, cell->text, size);
        statements->store->bytes += id == before ? 2 * size : 0;
        cell->text = interned(texts, id);
    }
}

static struct table *new_result_table(const struct statements *statements)
{
    struct table *table = memory_zeroed(1, sizeof *table);
    table->name = statements->begun > 1 ? format_text("rows%u", statements->begun) : "rows";
    table->has_own_headings = true;
    array_append(&table->columns, &statements->columns);
    return table;
}

static void begin_result(struct result_printer *printer)
{
    if (printer->presentation->format == FORMAT_CSV) {
        put_text(&printer->out, printer->statements->begun > 1 ? "\n" : "");
        put_csv_header(&printer->out, printer->page);
    } else if (printer->presentation->format == FORMAT_JSON) {
        printer->json = (struct json){.out = &printer->out, .open_depth = 2};
        json_begin_object(&printer->json, NULL);
        json_integer(&printer->json, "format_version", ANSWER_VERSION);
        json_begin_array(&printer->json, "rows");
    }
}

static void end_result(struct result_printer *printer, name_list notes, bool is_cut)
{
    name_list all = {0};
    array_append(&all, &notes);
    if (is_cut) {
        say(&all, "--top left out the rows after the first %" PRIu64, printer->presentation->top);
        print_problem(SEVERITY_NOTE, *array_last(&all));
    }
    if (printer->presentation->format == FORMAT_JSON) {
        json_end_array(&printer->json);
        json_texts(&printer->json, "notes", &all);
        json_end_object(&printer->json);
    } else if (printer->presentation->format != FORMAT_CSV) {
        put_page(printer);
    }
    print_result(&printer->out);
}

void print_results(struct query *query, const struct presentation *presentation,
                   struct answer *sheets)
{
    struct statements *statements = &query->statements;
    struct result_printer printer = {.statements = statements, .presentation = presentation};
    uint64_t most = presentation->top_given ? presentation->top : UINT64_MAX;
    while (!result_error() && next_statement(statements)) {
        uint64_t rows = 0;
        printer.page = new_result_table(statements);
        if (sheets)
            printer.sheet = *array_add(&sheets->tables, new_result_table(statements));
        begin_result(&printer);
        while (!result_error() && (sheets || rows <= most) && next_result_row(statements)) {
            if (++rows <= most)
                put_row(&printer);
            if (sheets)
                add_to_sheet(&printer);
        }
        if (statements->problem.text) /* what has been printed is left without its end */
            return;
        end_result(&printer, query->notes, rows > most);
        if (sheets)
            choose_decimals(printer.sheet);
    }
}
