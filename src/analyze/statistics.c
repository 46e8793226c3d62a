#include "analyze/statistics.h"

#include "base/sort.h"

static inline void count_in(struct statistics *all, text_id name, uint32_t class, double time)
{
    struct statistic *row =
        map_element(&all->by_key, pair_key(name, class), &all->rows,
                    (struct statistic){
                        .name = name, .class = class, .least = time, .most = time, .first = time});
    row->count++;
    row->total += time;
    row->least = MIN(row->least, time);
    row->most = MAX(row->most, time);
    row->deviations += time - row->first;
    row->squares += (time - row->first) * (time - row->first);
    all->total += time;
}

double statistic_variance(const struct statistic *row)
{
    double count = (double)row->count, drift = row->deviations / count;
    return MAX(0, row->squares / count - drift * drift);
}

DEFINE_ORDER(larger, struct statistic, a->total > b->total)
DEFINE_ORDER(by_level, struct statistic,
             a->class != b->class ? a->class > b->class : a->total > b->total)

struct statistics operator_statistics(const struct profile *profile, const struct device *device)
{
    struct statistics all = {0};
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (kernel && kernel->op_type != TEXT_NA && !(kernel->flags & KERNEL_IS_COLLECTIVE))
            count_in(&all, kernel->op_type, kernel->task_type, to_microseconds(task->duration));
    }
    array_sort(&all.rows, larger);
    return all;
}

struct statistics collective_statistics(const struct device *device)
{
    struct statistics all = {0};
    array_each (collective, &device->collectives)
        if (collective->op_type != TEXT_NA && !collective->fused)
            count_in(&all, collective->op_type, 0,
                     (double)(collective->span.end - collective->span.start) / NS_PER_US);
    array_sort(&all.rows, larger);
    return all;
}

struct statistics call_statistics(const struct profile *profile)
{
    struct statistics all = {0};
    array_each (call, &profile->calls)
        if (!(call->flags & CALL_HIDDEN))
            count_in(&all, call_name(profile, call), profile->call_kinds.at[call->kind].level,
                     to_microseconds(call->duration));
    array_sort(&all.rows, by_level);
    return all;
}

struct statistics os_call_statistics(const struct profile *profile)
{
    struct statistics all = {0};
    array_each (call, &profile->os_calls)
        count_in(&all, call->name, call->thread, to_microseconds(span_duration(call->span)));
    array_sort(&all.rows, larger);
    return all;
}
