#include "analyze/gaps.h"

#include "base/sort.h"

const char *gap_cause_name(enum gap_cause cause)
{
    static const char *const NAMES[] = {"host launched late", "device was waiting", "unknown"};
    return NAMES[cause];
}

/* `next` is the first task that has not started before the gap, and moves past it. */
static struct gap explain(const struct profile *profile, const struct device *device,
                          struct interval span, uint32_t *next)
{
    struct gap gap = {span, GAP_UNKNOWN, NO_INDEX, NO_INDEX, 0};
    for (; *next < device->tasks.count && device->tasks.at[*next].start <= span.end; ++*next) {
        const struct task *task = &device->tasks.at[*next];
        const struct launch *launch = launch_of(profile, task);
        if (task->start == span.end && gap.next_task == NO_INDEX &&
            (launch->kernel != NO_INDEX || launch->movement != NO_INDEX))
            gap.next_task = *next;
    }
    const struct launch *origin =
        gap.next_task == NO_INDEX ? NULL : origin_of(profile, &device->tasks.at[gap.next_task]);
    if (!origin)
        return gap;
    gap.launch = array_index(&profile->launches, origin);
    gap.host_delay = MAX(0, MIN(origin->time - device->clock_offset, span.end) - span.start);
    gap.cause = gap.host_delay >= span.end - span.start - gap.host_delay ? GAP_LATE_LAUNCH
                                                                         : GAP_DEVICE_WAITING;
    return gap;
}

DEFINE_ORDER(longer, struct gap, a->span.end - a->span.start > b->span.end - b->span.start)

gap_list list_gaps_in_order(const struct profile *profile, const struct device *device,
                            const struct overlap *overlap)
{
    gap_list gaps = {0};
    uint32_t next = 0;
    array_reserve(&gaps, overlap->sets[FREE].count);
    array_each (span, &overlap->sets[FREE])
        array_push(&gaps, explain(profile, device, *span, &next));
    return gaps;
}

gap_list find_gaps(const struct profile *profile, const struct device *device,
                   const struct overlap *overlap)
{
    gap_list gaps = list_gaps_in_order(profile, device, overlap);
    array_sort(&gaps, longer);
    return gaps;
}

void keep_longest_gaps(gap_list *gaps, size_t most)
{
    gap_list kept = {gaps->at, 0, gaps->capacity};
    int64_t too_short = -1;
    for (uint32_t i = 0; most && i < gaps->count; i++) {
        if (span_length(gaps->at[i].span) > too_short)
            kept.at[kept.count++] = gaps->at[i];
        if (kept.count / 2 < most)
            continue;
        array_sort(&kept, longer);
        kept.count = (uint32_t)most;
        too_short = span_length(array_last(&kept)->span);
    }
    array_sort(&kept, longer);
    gaps->count = (uint32_t)MIN(kept.count, most);
}
