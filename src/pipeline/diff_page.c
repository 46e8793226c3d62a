/* The page of `diff`: the views that report/web/diff_page.js draws. */
#include "base/texts.h"
#include "io/table_text.h"
#include "pipeline/command_text.h"
#include "pipeline/diff.h"
#include "report/page.h"

enum {
    MOST_ROWS = 10000,         /* of any one table */
    MOST_PAIRS_IN_FULL = 1000, /* with their totals and steps; the worst is, too */
    MOST_STEPS_IN_ALL = 50000,
};

struct diff_page {
    struct page *page;
    const struct diff *diff;
    const char *command; /* that made the page, without its options for output */
};

static const char *gate_option(const char *name, double percent)
{
    return isnan(percent) ? "" : format_text(" --%s %.15g", name, percent);
}

static const char *command_for(const struct diff_page *making, const struct table *table)
{
    return format_text("%s --table %s", making->command, table->name);
}

static void add_sides(const struct diff_page *making)
{
    const struct diff *diff = making->diff;
    struct json *json = begin_view(making->page, "sides", "Before and after");
    json_table(json, "sides", diff->answer.tables.at[DIFF_SIDES], SIZE_MAX);
    json_text(json, "metric", diff->metric);
    json_text(json, "gate", gate_outcome_name(diff->answer.gate));
    json_texts(json, "caveats", &diff->answer.caveats);
    json_texts(json, "warnings", &diff->warnings);
    json_begin_object(json, "worst");
    json_row(json, diff->answer.tables.at[DIFF_PAIRS], diff->worst_pair);
    json_end_object(json);
    json_end_object(json);
}

static void add_whole_table(const struct diff_page *making, enum diff_table which,
                            const char *title)
{
    const struct table *table = making->diff->answer.tables.at[which];
    struct json *json = begin_view(making->page, table->name, title);
    put_table(json, table, MOST_ROWS, command_for(making, table));
    json_end_object(json);
}

static const char *label_at(const struct table *table, uint32_t row)
{
    const struct cell *label = cell_named(table, row, "label");
    return label->type == CELL_TEXT ? label->text : "";
}

/* The rows from `*next` on that have the label. */
static struct table take_rows(const struct table *table, const char *label, uint32_t *next)
{
    struct table part = *table;
    uint32_t first = *next;
    while (*next < table_rows(table) && same_text(label_at(table, *next), label))
        ++*next;
    part.cells.at = first ? part.cells.at + (size_t)first * table->columns.count : part.cells.at;
    part.cells.count = (*next - first) * table->columns.count;
    return part;
}

static void put_part(struct json *json, const char *key, const struct table *table,
                     size_t most_rows)
{
    json_begin_object(json, key);
    put_table(json, table, most_rows, NULL);
    json_end_object(json);
}

static void add_each_pair(const struct diff_page *making)
{
    struct table *const *tables = making->diff->answer.tables.at;
    uint32_t pairs = table_rows(tables[DIFF_PAIRS]), next_total = 0, next_step = 0;
    uint32_t most_steps = MIN(MOST_ROWS, MOST_STEPS_IN_ALL / MIN(pairs, MOST_PAIRS_IN_FULL));
    struct json *json = begin_view(making->page, "totals", "Totals");
    json_text(json, "totals_command", command_for(making, tables[DIFF_PAIR_TOTALS]));
    json_text(json, "steps_command", command_for(making, tables[DIFF_STEPS]));
    json_unsigned(json, "total_pairs", pairs);
    json_begin_array(json, "pairs");
    for (uint32_t pair = 0; pair < pairs; pair++) {
        const char *label = label_at(tables[DIFF_PAIRS], pair);
        struct table totals = take_rows(tables[DIFF_PAIR_TOTALS], label, &next_total);
        struct table steps = take_rows(tables[DIFF_STEPS], label, &next_step);
        bool is_worst = pair == making->diff->worst_pair;
        if (pair >= MOST_PAIRS_IN_FULL && !is_worst)
            continue;
        json_begin_object(json, NULL);
        json_row(json, tables[DIFF_PAIRS], pair);
        json_bool(json, "is_worst", is_worst);
        put_part(json, "totals", &totals, SIZE_MAX);
        put_part(json, "steps", &steps, is_worst ? MOST_ROWS : most_steps);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

bool write_diff_page(struct inputs *inputs, const struct diff *diff, struct gates gates,
                     const char *path)
{
    diagnostic_list problems = {0};
    struct table *const *tables = diff->answer.tables.at;
    const char *floor =
        isnan(gates.single_operator) ? "" : gate_option("noise-floor", gates.noise_floor);
    const struct diff_page making = {
        page_create(&diff->answer, "diff_page.js"), diff,
        command_on_all(inputs, "diff",
                       format_text("%s%s%s", gate_option("fail-above", gates.whole),
                                   gate_option("fail-op-above", gates.single_operator), floor))};
    add_sides(&making);
    if (table_rows(tables[DIFF_PAIRS]) > 1)
        add_whole_table(&making, DIFF_PAIRS,
                        tables[DIFF_PAIRS]->title ? tables[DIFF_PAIRS]->title : "Ranks");
    if (table_rows(tables[DIFF_PAIR_TOTALS]))
        add_each_pair(&making);
    add_whole_table(&making, DIFF_OPERATORS, "Operators");
    inputs->problems->title = "Diagnostics of both sides";
    making.page->command = making.command;
    add_table_view(making.page, "table", inputs->problems, MOST_ROWS);
    bool written = write_page(making.page, path, &problems);
    tell_diagnostics(inputs, "", &problems);
    return written;
}
