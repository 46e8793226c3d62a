/* The page of `op`: its tables, and the views that report/web/op_page.js draws. */
#include "io/table_text.h"
#include "pipeline/op_answer.h"
#include "report/page.h"

enum { MOST_OPERATORS = 50, MOST_TABLE_ROWS = 1000 };

/* The picture that goes above a table, if it has one. */
static void add_drawing(struct page *page, const struct op_results *results,
                        const struct tuned_operator *op, enum operator_table above)
{
    static const struct {
        enum operator_table data;
        const char *type, *title;
    } DRAWINGS[TABLE_COUNT] = {
        [TABLE_LOAD] = {TABLE_LOAD, "load_bars", "Active time of each unit and pipe"},
        [TABLE_ROOFLINE] = {TABLE_ROOFLINE, "roofline_plot", "Roofline"},
        [TABLE_PIPES] = {TABLE_ACTIVITY, "pipe_chart", "Pipes over time"},
        [TABLE_LINES] = {TABLE_LISTING, "listing", "Annotated source"},
        [TABLE_CACHE] = {TABLE_CACHE_LINES, "cache_map", "Cache map"},
    };
    const struct table *data = op->tables[DRAWINGS[above].data];
    if (!DRAWINGS[above].type || !table_rows(above == TABLE_CACHE ? op->tables[above] : data))
        return;
    struct json *json =
        begin_view(page, DRAWINGS[above].type, title_for(results, op, DRAWINGS[above].title));
    json_table(json, "rows", data, DRAWINGS[above].data == above ? MOST_TABLE_ROWS : SIZE_MAX);
    json_unsigned(json, "total_rows", table_rows(data));
    if (above == TABLE_CACHE)
        json_row(json, op->tables[TABLE_CACHE], 0);
    if (above == TABLE_LINES)
        json_text(json, "cost_unit", op->cost_unit);
    if (above == TABLE_PIPES) {
        json_text(json, "slowest_core", op->slowest_core ? op->slowest_core : "");
        json_real(json, "start_us", op->timeline_start_us, 3);
        json_real(json, "duration_us", op->timeline_duration_us, 6);
        json_unsigned(json, "pipes", table_rows(op->tables[TABLE_PIPES]));
    }
    json_end_object(json);
}

static void add_operator(struct page *page, const struct op_results *results,
                         const struct tuned_operator *op)
{
    for (enum operator_table i = 0; i < TABLE_COUNT; i++) {
        if (!shows_table(results, i) || !op->tables[i]->title)
            continue;
        add_drawing(page, results, op, i);
        struct table *table = without_empty_columns(op->tables[i]);
        table->title = title_for(results, op, table->title);
        add_table_view(page, "table", table, MOST_TABLE_ROWS);
        if (table->cells.at != op->tables[i]->cells.at)
            array_release(&table->cells);
    }
}

bool write_op_page(const struct op_results *results, const char *path, diagnostic_list *diagnostics)
{
    const struct tuning *tuning = &results->tuning;
    struct page *page = page_create(op_verdict(results), "op_page.js");
    add_table_view(page, tuning->operators.count == 1 ? "record" : "table",
                   without_empty_columns(operators_table(results)), SIZE_MAX);
    for (uint32_t i = 0; i < MIN(tuning->operators.count, MOST_OPERATORS); i++)
        add_operator(page, results, tuning->operators.at[i]);
    if (tuning->operators.count > MOST_OPERATORS)
        diagnose(diagnostics, SEVERITY_NOTE, path, "has the views of only the first 50 operators");
    bool written = write_page(page, path, diagnostics);
    buffer_release(&page->data);
    return written;
}
