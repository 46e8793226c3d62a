/* The metrics of each core over the whole capture, from its sampled counters. */

#include "export/sampled/forms.h"

static const char *const CORE_NAMES[] = {"cube", "vector"}, *const CORE_TYPES[] = {"AIC", "AIV"};

struct core_metrics {
    int64_t id;
    double cycles, values[MOST_METRICS];
};

/* Those of one kind. */
struct sampled_cores {
    ARRAY(struct metric_column) columns;
    ARRAY(struct core_metrics) cores;
};

static struct sampled_cores measure(const struct series *series, enum core_kind kind)
{
    struct sampled_cores all = {0};
    struct metric_plan plan = {0};
    uint32_t cycles = find_quantity(series->kind, "cycles"); /* the events come before it */
    if (!cycles)                                             /* a database keeps no events */
        return all;
    double(*sums)[MOST_EVENTS] = memory_zeroed(series->channels.count, sizeof *sums);
    plan_metrics(&plan, series->setup);
    array_each (column, &plan.columns)
        if (column->core == kind && column->metric->formula > FORMULA_BUSY_TIME)
            array_push(&all.columns, *column);
    array_each (point, &series->points)
        for (uint32_t i = 0; i <= cycles; i++)
            sums[point->channel][i] += values_at(series, point)[i];
    array_each (channel, &series->channels) {
        const double *counts = sums[array_index(&series->channels, channel)];
        if (!same_text(channel->name, CORE_NAMES[kind]))
            continue;
        struct core_metrics *core =
            array_add(&all.cores, (struct core_metrics){channel->id, .cycles = counts[cycles]});
        for (uint32_t i = 0; i < all.columns.count; i++)
            core->values[i] = evaluate_metric(&all.columns.at[i], counts, core->cycles,
                                              series->device->nominal_mhz);
    }
    return all;
}

void add_core_totals(struct table *table, const struct series *series)
{
    for (enum core_kind kind = CORE_CUBE; kind < CORE_KINDS; kind++) {
        struct sampled_cores all = measure(series, kind);
        array_each (core, &all.cores) {
            for (uint32_t i = 0; i <= all.columns.count; i++) {
                add_integer(table, series->device->id);
                add_text(table, i ? all.columns.at[i - 1].metric->name : "total_time");
                add_real(table,
                         i ? core->values[i - 1]
                           : ratio(core->cycles * 1e6, series->device->nominal_mhz),
                         6);
                add_integer(table, core->id);
                add_text(table, CORE_TYPES[kind]);
            }
        }
    }
}

void add_core_metrics(struct table *table, const struct series *series)
{
    struct sampled_cores all =
        measure(series, strstr(table->name, "vector") ? CORE_VECTOR : CORE_CUBE);
    struct core_metrics mean = {.id = UNNUMBERED};
    int load = -1, cube = -1, vector = -1;
    bool needs_header = !table->cells.count;
    if (!all.cores.count)
        return;
    for (int i = 0; i < (int)all.columns.count; i++) {
        const struct metric *metric = all.columns.at[i].metric;
        const char *unit = unit_symbol(metric->unit);
        load = same_text(metric->name, "mte2_ratio") ? i : load;
        cube = same_text(metric->name, "mac_ratio") ? i : cube;
        vector = same_text(metric->name, "vec_ratio") ? i : vector;
        if (needs_header)
            table_add_columns(table,
                              unit ? format_text("%s(%s)", metric->name, unit) : metric->name);
        array_each (core, &all.cores)
            mean.values[i] += core->values[i];
        mean.values[i] /= all.cores.count;
    }
    bool has_bound = load >= 0 && cube >= 0 && vector >= 0;
    if (has_bound && needs_header)
        table_add_columns(table, "memory_bound");
    array_push(&all.cores, mean);
    array_each (core, &all.cores) {
        add_integer(table, series->device->id);
        add_text(table,
                 core->id == UNNUMBERED ? "Average" : format_text("Core%u", (unsigned)core->id));
        for (uint32_t i = 0; i < all.columns.count; i++)
            add_real(table, core->values[i], 3);
        if (has_bound)
            add_real(table,
                     memory_bound(core->values[load], core->values[cube], core->values[vector]), 3);
    }
}
