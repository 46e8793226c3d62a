#include "analyze/calls.h"

#include "analyze/statistics.h"
#include "base/names.h"

/* On the host, from the first launch of a kernel or collective until the last has run. */
static struct interval working_time(const struct profile *profile)
{
    struct interval span = NO_SPAN;
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            const struct launch *launch = launch_of(profile, task),
                                *origin = origin_of(profile, task);
            if (launch->kernel == NO_INDEX && launch->movement == NO_INDEX)
                continue;
            instant launched = !origin                    ? task->start
                               : origin->call == NO_INDEX ? origin->time
                                                          : profile->calls.at[origin->call].start;
            widen(&span, (struct interval){launched, task_end(task) + device->clock_offset});
        }
    }
    return span;
}

/* Where nothing ran, only a call's name can tell. */
static bool sets_up_or_tears_down(const char *name)
{
    return any_word(contains, name, "Init", "Finalize", "SetDevice", "ResetDevice", "Create",
                    "Destroy", "Malloc", "Free");
}

/* Calls nest, so there is no whole for them to have shares of. */
struct table *rank_calls(const struct profile *profile)
{
    struct table *table =
        table_create("top_apis", "name,level,count,total_us,mean_us,max_us,working_us");
    if (!profile->calls.count) /* such a profile may have thousands of devices, and each asks */
        return table;
    struct interval working = working_time(profile);
    bool has_work = working.start <= working.end;
    struct statistics all = {0};
    double_list at_work = {0}; /* by row, before they are sorted */
    uint32_t *row_of_site =
        memory_zeroed(profile->call_sites.entries.count, sizeof *row_of_site); /* from 1 */
    array_each (call, &profile->calls) {
        if (call->flags & CALL_HIDDEN)
            continue;
        if (!row_of_site[call->site]) {
            const struct statistic *found =
                statistic_of(&all, call_name(profile, call), kind_of_call(profile, call)->level);
            row_of_site[call->site] = array_index(&all.rows, found) + 1;
        }
        struct statistic *row = &all.rows.at[row_of_site[call->site] - 1];
        double *working_us = interned_element(array_index(&all.rows, row), &at_work, 0);
        struct interval inside = {MAX(call->start, working.start),
                                  MIN(call_end(profile, call), working.end)};
        double time = to_microseconds(call_duration(profile, call));
        count_in(&all, row, time);
        if (inside.start < inside.end)
            *working_us += MIN(time, (double)span_length(inside) / NS_PER_US);
    }
    memory_release(row_of_site);
    sort_by_total(&all);
    for (uint32_t i = 0; i < at_work.count; i++) {
        const struct statistic *sum = &all.rows.at[i];
        double working_us = at_work.at[map_get(&all.by_key, pair_key(sum->name, sum->class))];
        const char *name = profile_text(profile, sum->name);
        add_text(table, name);
        add_text(table, term_or_number(API_LEVELS, sum->class));
        add_integer(table, sum->count);
        add_real(table, sum->total, 3);
        add_real(table, sum->total / sum->count, 3);
        add_real(table, MAX(sum->most, 0), 3);
        add_real(table, has_work || sets_up_or_tears_down(name) ? working_us : sum->total, 3);
    }
    array_release(&at_work);
    statistics_release(&all);
    return table;
}
