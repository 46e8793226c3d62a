#include "pipeline/op_answer.h"

#include "base/texts.h"
#include "io/table_text.h"

bool shows_table(const struct op_results *results, enum operator_table table)
{
    return results->view == VIEW_COUNT ? !table_in_view(table, VIEW_COUNT)
                                       : table_in_view(table, results->view);
}

struct table *operators_table(const struct op_results *results)
{
    struct table *table = table_create(
        "operators", "name,soc,duration_us,type,block_dim,mix_block_dim,device_id,pid,"
                     "frequency_mhz,rated_frequency_mhz,bottleneck,stored_bottleneck,path");
    table->title = "Operators";
    array_each (each, &results->tuning.operators) {
        const struct tuned_operator *op = *each;
        add_text(table, op->name);
        add_if_given(table, op->soc);
        add_real(table, op->duration_us, 3);
        add_if_given(table, op->type);
        add_count(table, op->block_dim);
        add_count(table, op->mix_block_dim);
        add_count(table, op->device_id);
        add_count(table, op->pid);
        add_count(table, op->frequency);
        add_count(table, op->rated_frequency);
        add_if_given(table, op->bottleneck);
        add_if_given(table, op->stored_bottleneck);
        add_text(table, op->files.path);
    }
    return table;
}

/* With the operator's label if there are several. */
static const char *title_for(const struct op_results *results, const struct tuned_operator *op,
                             const char *title)
{
    return results->tuning.operators.count > 1 ? format_text("%s: %s", op->label, title) : title;
}

struct table *without_empty_columns(const struct table *table)
{
    struct table *narrow = lasting((struct table){.name = table->name, .title = table->title});
    index_array kept = {0};
    for (uint32_t column = 0; column < table->columns.count; column++) {
        uint32_t row = 0;
        while (row < table_rows(table) && table_row(table, row)[column].type == CELL_NONE)
            row++;
        if (row < table_rows(table) || !column) {
            array_push(&kept, column);
            array_push(&narrow->columns, table->columns.at[column]);
        }
    }
    if (kept.count == table->columns.count) {
        narrow->cells = table->cells;
        return narrow;
    }
    for (uint32_t row = 0; row < table_rows(table); row++)
        array_each (column, &kept)
            array_push(&narrow->cells, table_row(table, row)[*column]);
    return narrow;
}

struct answer *op_verdict(const struct op_results *results)
{
    uint32_t count = results->tuning.operators.count;
    struct answer *answer = new_answer(count == 1 ? results->tuning.operators.at[0]->name
                                                  : format_text("%u operators", count));
    answer->put_json = put_op_json;
    answer->source = results;
    array_each (op, &results->tuning.operators) {
        array_each (line, &(*op)->verdict) {
            bool indented = count > 1 && line != (*op)->verdict.at;
            array_push(&answer->verdict, indented ? format_text("  %s", *line) : *line);
        }
    }
    return answer;
}

struct answer *op_answer_for_people(const struct op_results *results)
{
    struct answer *answer = op_verdict(results);
    if (results->view == VIEW_COUNT || results->view == VIEW_DETAILS)
        array_push(&answer->tables, without_empty_columns(operators_table(results)));
    if (results->view == VIEW_COUNT && results->tuning.operators.count > 1)
        return answer;
    array_each (op, &results->tuning.operators) {
        for (enum operator_table i = 0; i < TABLE_COUNT; i++) {
            const struct table *table = (*op)->tables[i];
            if (shows_table(results, i) && table->title && table_rows(table))
                (*array_add(&answer->tables, without_empty_columns(table)))->title =
                    title_for(results, *op, table->title);
        }
    }
    return answer;
}

static void add_rows(struct table *merged, const struct tuned_operator *op,
                     const struct table *table)
{
    for (uint32_t row = 0; row < table_rows(table); row++) {
        add_text(merged, op->name);
        for (uint32_t column = 0; column < table->columns.count; column++)
            array_push(&merged->cells, table_row(table, row)[column]);
        add_text(merged, op->files.path);
    }
}

struct answer *op_answer_for_scripts(const struct op_results *results, const char *only)
{
    struct answer *answer = op_verdict(results);
    if (results->view == VIEW_COUNT)
        array_push(&answer->tables, operators_table(results));
    for (enum operator_table i = 0; i < TABLE_COUNT; i++) {
        if (!shows_table(results, i))
            continue;
        const struct table *model = results->tuning.operators.at[0]->tables[i];
        bool wanted = !only || (*only ? same_text(only, model->name) : !answer->tables.count);
        struct table *merged = add_table(answer, model->name, model->title, "operator");
        array_append(&merged->columns, &model->columns);
        table_add_columns(merged, "path");
        for (uint32_t k = 0; wanted && k < results->tuning.operators.count; k++)
            add_rows(merged, results->tuning.operators.at[k],
                     results->tuning.operators.at[k]->tables[i]);
    }
    if (results->view != VIEW_COUNT)
        array_push(&answer->tables, operators_table(results));
    return answer;
}

static void put_view_names(struct json *json, const char *key, const struct tuned_operator *op,
                           bool present)
{
    json_begin_array(json, key);
    for (enum view view = 0; view < VIEW_COUNT; view++)
        if (op->has_view[view] == present)
            json_text(json, NULL, VIEW_NAMES[view]);
    json_end_array(json);
}

static void put_view(struct json *json, const struct op_results *results,
                     const struct tuned_operator *op, enum view view)
{
    json_begin_object(json, VIEW_NAMES[view]);
    for (enum operator_table i = 0; i < TABLE_COUNT; i++)
        if (table_in_view(i, view))
            json_table(json, op->tables[i]->name, op->tables[i], results->most_rows);
    json_end_object(json);
}

bool shows_view(const struct op_results *results, const struct tuned_operator *op, enum view view)
{
    if (results->view == VIEW_COUNT)
        return op->has_view[view];
    return results->view == view &&
           (op->has_view[view] || (view == VIEW_CACHE && table_rows(op->tables[TABLE_L2])));
}

void put_op_json(struct json *json, const void *context)
{
    enum { ROWS_ON_ONE_LINE = 5 };
    const struct op_results *results = context;
    const struct table *operators = operators_table(results);
    json->open_depth = ROWS_ON_ONE_LINE;
    json_begin_array(json, "operators");
    for (uint32_t row = 0; row < results->tuning.operators.count; row++) {
        const struct tuned_operator *op = results->tuning.operators.at[row];
        json_begin_object(json, NULL);
        json_row(json, operators, row);
        put_view_names(json, "views", op, true);
        put_view_names(json, "missing_views", op, false);
        json_texts(json, "verdict", &op->verdict);
        json_text(json, "no_roofline", op->no_roofline);
        for (enum view view = 0; view < VIEW_COUNT; view++)
            if (shows_view(results, op, view))
                put_view(json, results, op, view);
        json_end_object(json);
    }
    json_end_array(json);
}
