/* The page of `op`: for each operator, the parts that report/web/op_page.js draws. */
#include "base/words.h"
#include "io/table_text.h"
#include "pipeline/command_text.h"
#include "pipeline/op_answer.h"
#include "report/page.h"

enum { MOST_OPERATORS = 50, MOST_TABLE_ROWS = 1000 };

static const char *command_for(const struct tuned_operator *op, const char *option,
                               const char *value)
{
    return format_text("msprof-parse op %s %s %s", shell_word(op->files.path), option, value);
}

static void begin_part(struct json *json, const char *name, const char *title)
{
    json_begin_object(json, NULL);
    json_text(json, "name", name);
    json_text(json, "title", title);
}

/* `data` is the table whose rows it draws. */
static void put_picture(struct json *json, const struct tuned_operator *op,
                        enum operator_table data)
{
    bool is_shown_table = data == TABLE_LOAD || data == TABLE_ROOFLINE;
    json_begin_object(json, "picture");
    json_table(json, "rows", op->tables[data], is_shown_table ? MOST_TABLE_ROWS : SIZE_MAX);
    json_text(json, "unpacking", command_for(op, "-o", "unpacked"));
    if (data == TABLE_CACHE_LINES)
        json_row(json, op->tables[TABLE_CACHE], 0);
    if (data == TABLE_LISTING) {
        json_text(json, "cost_unit", op->cost_unit);
        json_bool(json, "is_cut", op->limit_reported[TABLE_LISTING]);
    }
    if (data == TABLE_ACTIVITY) {
        json_text(json, "slowest_core", op->slowest_core ? op->slowest_core : "");
        json_real(json, "start_us", op->timeline_start_us, 3);
        json_real(json, "duration_us", op->timeline_duration_us, 6);
        json_unsigned(json, "pipes", table_rows(op->tables[TABLE_PIPES]));
        json_text(json, "command", command_for(op, "--table", op->tables[TABLE_PIPES]->name));
    }
    json_end_object(json);
}

/* A table, below its picture if it has one. */
static void put_part(struct json *json, const struct tuned_operator *op, enum operator_table which)
{
    struct table *table = without_empty_columns(op->tables[which]);
    begin_part(json, table->name, table->title);
    if (which == TABLE_LOAD || which == TABLE_ROOFLINE)
        put_picture(json, op, which);
    else if (which == TABLE_PIPES || which == TABLE_CACHE)
        put_picture(json, op, which == TABLE_PIPES ? TABLE_ACTIVITY : TABLE_CACHE_LINES);
    json_begin_object(json, "table");
    put_table(json, table, MOST_TABLE_ROWS, command_for(op, "--table", table->name));
    json_end_object(json);
    json_end_object(json);
    if (table->cells.at != op->tables[which]->cells.at)
        array_release(&table->cells);
}

static void put_operator(struct json *json, const struct op_results *results,
                         const struct tuned_operator *op)
{
    json_begin_object(json, NULL);
    json_text(json, "label", op->label);
    json_texts(json, "verdict", &op->verdict);
    json_begin_array(json, "parts");
    for (enum operator_table i = 0; i < TABLE_COUNT; i++) {
        if (!shows_table(results, i) || !op->tables[i]->title)
            continue;
        if (i == TABLE_ROOFLINE && op->no_roofline) {
            begin_part(json, op->tables[i]->name, "No roofline");
            json_text(json, "lack", op->no_roofline);
            json_end_object(json);
        }
        if (i == TABLE_LINES && table_rows(op->tables[TABLE_LISTING])) {
            begin_part(json, "listing", "Annotated source");
            put_picture(json, op, TABLE_LISTING);
            json_end_object(json);
        }
        if (table_rows(op->tables[i]))
            put_part(json, op, i);
    }
    json_end_array(json);
    json_end_object(json);
}

bool write_op_page(const struct inputs *inputs, const struct op_results *results, const char *path,
                   diagnostic_list *diagnostics)
{
    uint32_t count = results->tuning.operators.count;
    struct answer *answer = op_verdict(results);
    if (count > 1) /* the page shows that of the chosen one */
        answer->verdict.count = 0;
    struct page *page = page_create(answer, "op_page.js");
    struct json *json = begin_view(page, "operators", count > 1 ? "Operators" : "Operator");
    struct table *overview = operators_table(results);
    for (uint32_t i = 0; i < count; i++) /* names repeat */
        overview->cells.at[(size_t)i * overview->columns.count].text =
            results->tuning.operators.at[i]->label;
    put_table(json, without_empty_columns(overview), SIZE_MAX, NULL);
    json_text(json, "command_for_all", command_on_all(inputs, "op", " --format json"));
    json_begin_array(json, "operators");
    for (uint32_t i = 0; i < MIN(count, MOST_OPERATORS); i++)
        put_operator(json, results, results->tuning.operators.at[i]);
    json_end_array(json);
    json_end_object(json);
    inputs->problems->title = "Diagnostics";
    page->command = command_on_all(inputs, "op", "");
    add_table_view(page, "table", inputs->problems, MOST_TABLE_ROWS);
    if (count > MOST_OPERATORS)
        diagnose(diagnostics, SEVERITY_NOTE, path, "has the views of only the first 50 operators");
    bool written = write_page(page, path, diagnostics);
    buffer_release(&page->data);
    return written;
}
