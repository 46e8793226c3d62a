#include "analyze/statistics.h"

#include <math.h>

#include "base/sort.h"

struct statistic *statistic_of(struct statistics *all, text_id name, uint32_t class)
{
    return map_element(&all->by_key, pair_key(name, class), &all->rows,
                       (struct statistic){.name = name, .class = class});
}

void keep_durations(struct statistics *all)
{
    size_t count = 0;
    array_each (row, &all->rows)
        count += row->count;
    double *room = all->durations = memory_resize(NULL, count, sizeof *room);
    array_each (row, &all->rows) {
        row->durations = room;
        room += row->count;
    }
}

void statistics_release(struct statistics *all)
{
    memory_release(all->durations);
    map_release(&all->by_key);
    array_release(&all->rows);
}

/* Moves the values below `bound` to the front, and counts them. A branch here would be a guess. */
static int64_t partition(double *values, int64_t count, double bound)
{
    int64_t below = 0;
    for (int64_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* Leaves at `place` what a sort would, with nothing larger before it and nothing smaller after.
 * Pivots are random, so no input makes it slow. */
static void select_nth(double *values, int64_t count, int64_t place)
{
    for (uint64_t random = hash_seed(); count > 1;) {
        random = hash_mix(random | 1, 0x9E3779B97F4A7C15);
        double pivot = values[random % (uint64_t)count];
        int64_t settled = partition(values, count, pivot);
        if (place < settled) {
            count = settled;
            continue;
        }
        if (!settled) { /* the pivot is the least, so all that equal it go together */
            settled = partition(values, count, nextafter(pivot, INFINITY));
            if (place < settled || !settled)
                return;
        }
        values += settled;
        count -= settled;
        place -= settled;
    }
}

double statistic_quantile(struct statistic *row, double share)
{
    double *values = row->durations, place = share * (row->count - 1);
    uint32_t below = (uint32_t)place;
    select_nth(values, row->count, below);
    double above = values[MIN(below + 1, row->count - 1)];
    for (uint32_t i = below + 1; i < row->count; i++)
        above = MIN(above, values[i]);
    return values[below] + (above - values[below]) * (place - below);
}

double statistic_variance(const struct statistic *row)
{
    double count = (double)row->count, drift = row->deviations / count;
    return MAX(0, row->squares / count - drift * drift);
}

DEFINE_ORDER(larger, struct statistic, a->total > b->total)
DEFINE_ORDER(by_level, struct statistic,
             a->class != b->class ? a->class > b->class : a->total > b->total)

void sort_by_total(struct statistics *all)
{
    array_sort(&all->rows, larger);
}

struct statistics operator_statistics(const struct profile *profile, const struct device *device)
{
    struct statistics all = {0};
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (kernel && kernel->op_type != TEXT_NA && !(kernel->flags & KERNEL_IS_COLLECTIVE))
            count_in(&all, statistic_of(&all, kernel->op_type, kernel->task_type),
                     to_microseconds(task->duration));
    }
    sort_by_total(&all);
    return all;
}

struct statistics collective_statistics(const struct device *device)
{
    struct statistics all = {0};
    array_each (collective, &device->collectives)
        if (collective->op_type != TEXT_NA && !collective->fused)
            count_in(&all, statistic_of(&all, collective->op_type, 0),
                     (double)span_length(collective->span) / NS_PER_US);
    sort_by_total(&all);
    return all;
}

struct statistics call_statistics(const struct profile *profile)
{
    struct statistics all = {0};
    array_each (call, &profile->calls)
        if (!(call->flags & CALL_HIDDEN))
            count_in(
                &all,
                statistic_of(&all, call_name(profile, call), kind_of_call(profile, call)->level),
                to_microseconds(call_duration(profile, call)));
    array_sort(&all.rows, by_level);
    return all;
}

struct statistics os_call_statistics(const struct profile *profile)
{
    struct statistics all = {0};
    array_each (call, &profile->os_calls)
        count_in(&all, statistic_of(&all, call->name, call->thread),
                 to_microseconds(span_duration(call->span)));
    sort_by_total(&all);
    return all;
}
