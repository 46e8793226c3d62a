/* The page of `op`: its tables, and the views that report/operator_views.js draws. */
#include "io/table_text.h"
#include "pipeline/op_answer.h"
#include "report/page.h"

enum { MOST_OPERATORS = 50, MOST_TABLE_ROWS = 1000 };

extern const char ASSET_OPERATOR_VIEWS_JS[];

/* A view with the table's rows as objects. The caller ends it. */
static struct json *begin_drawing(struct page *page, const char *type, const char *title,
                                  const struct table *table, size_t most_rows)
{
    struct json *json = begin_view(page, type, title);
    json_table(json, "rows", table, most_rows);
    json_unsigned(json, "total_rows", table_rows(table));
    return json;
}

/* The picture that goes above a table, if it has one. */
static void add_drawing(struct page *page, const struct op_results *results,
                        const struct tuned_operator *op, enum operator_table above)
{
    static const struct {
        enum operator_table above, data;
        const char *type, *title;
        size_t most_rows;
    } DRAWINGS[] = {
        {TABLE_LOAD, TABLE_LOAD, "load_bars", "Active time of each unit and pipe", MOST_TABLE_ROWS},
        {TABLE_ROOFLINE, TABLE_ROOFLINE, "roofline_plot", "Roofline", MOST_TABLE_ROWS},
        {TABLE_PIPES, TABLE_ACTIVITY, "pipe_chart", "Pipes over time", SIZE_MAX},
        {TABLE_LINES, TABLE_LISTING, "listing", "Annotated source", SIZE_MAX},
        {TABLE_CACHE, TABLE_CACHE_LINES, "cache_map", "Cache map", SIZE_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(DRAWINGS); i++) {
        const struct table *data = op->tables[DRAWINGS[i].data];
        if (DRAWINGS[i].above != above ||
            !table_rows(above == TABLE_CACHE ? op->tables[above] : data))
            continue;
        struct json *json =
            begin_drawing(page, DRAWINGS[i].type, title_for(results, op, DRAWINGS[i].title), data,
                          DRAWINGS[i].most_rows);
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
    struct page *page = page_create(op_verdict(results));
    array_push(&page->scripts, ASSET_OPERATOR_VIEWS_JS);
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
