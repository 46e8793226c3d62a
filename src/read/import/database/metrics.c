/* TASK_PMU_INFO: a row for each metric of each run of a kernel. */
#include <math.h>

#include "read/import/database/reading.h"

/* The plan must be whole before a task gets its row, so values are first kept by column. */
struct metric_reading {
    struct map column_of_name;
    struct map last_run;          /* by first run and column, for tasks that ran again */
    double *values[MOST_METRICS]; /* by run */
    uint64_t surplus;
};

/* MOST_METRICS if there is no room for it. */
static uint32_t add_column(struct database_reading *reading, struct metric_reading *metrics,
                           const char *name)
{
    struct metric_plan *plan = &reading->profile->metrics;
    enum core_kind core = starts_with(name, "aiv_") ? CORE_VECTOR : CORE_CUBE;
    if (core == CORE_VECTOR || starts_with(name, "aic_")) {
        plan->separate_cores = true;
        name += strlen("aic_");
    }
    int known = find_metric(plan, core, name);
    if (known >= 0)
        return (uint32_t)known;
    if (!add_metric(plan, core, given_metric(name), &(struct event_list){0}))
        return MOST_METRICS;
    uint32_t column = plan->columns.count - 1;
    metrics->values[column] = memory_resize(NULL, reading->runs.count, sizeof(double));
    for (uint32_t run = 0; run < reading->runs.count; run++)
        metrics->values[column][run] = NAN;
    return column;
}

static uint32_t column_in(struct database_reading *reading, struct metric_reading *metrics,
                          int place)
{
    text_id name = name_in(reading, place, TEXT_NA);
    uint32_t column = name == TEXT_NA ? MOST_METRICS : map_get(&metrics->column_of_name, name);
    if (column == NO_INDEX) {
        column = add_column(reading, metrics, profile_text(reading->profile, name));
        map_put(&metrics->column_of_name, name, column);
    }
    metrics->surplus += column == MOST_METRICS && name != TEXT_NA;
    return column;
}

/* The rows of one task and metric are in the order of its runs. */
static uint32_t next_run(const struct database_reading *reading, struct metric_reading *metrics,
                         uint32_t first, uint32_t column)
{
    if (reading->runs.at[first].next == NO_INDEX)
        return first;
    uint32_t last = map_get(&metrics->last_run, pair_key(first, column));
    uint32_t run = last == NO_INDEX ? first : reading->runs.at[last].next;
    if (run != NO_INDEX)
        map_put(&metrics->last_run, pair_key(first, column), run);
    return run;
}

void read_metric_table(struct database_reading *reading)
{
    enum { ID, NAME, VALUE };
    struct sql_file *file = reading->file;
    struct profile *profile = reading->profile;
    struct metric_reading metrics = {0};
    for (select_rows(file, "TASK_PMU_INFO", "globalTaskId name value"); next_row(file);) {
        uint32_t run = lookup_in(reading, ID, &reading->run_of_id);
        uint32_t column = run == NO_INDEX ? MOST_METRICS : column_in(reading, &metrics, NAME);
        if (column < MOST_METRICS && (run = next_run(reading, &metrics, run, column)) != NO_INDEX)
            metrics.values[column][run] = number_in(file, VALUE);
    }
    array_each (run, &reading->runs) {
        uint32_t index = array_index(&reading->runs, run);
        double *row = NULL;
        for (uint32_t column = 0; column < profile->metrics.columns.count; column++) {
            if (!metrics.values[column] || isnan(metrics.values[column][index]))
                continue;
            row = row ? row
                      : add_metric_row(reading->builder, &profile->devices.at[run->device],
                                       task_of_run(reading, index));
            row[column] = metrics.values[column][index];
        }
    }
    diagnose_count(
        &profile->diagnostics, SEVERITY_WARNING, reading->builder->file, metrics.surplus,
        format_text("a value is of a metric beyond the first %d, and is left out", MOST_METRICS));
    for (uint32_t column = 0; column < MOST_METRICS; column++)
        memory_release(metrics.values[column]);
    map_release(&metrics.last_run);
}
