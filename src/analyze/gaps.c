#include "analyze/gaps.h"

#include "base/sort.h"

const char *gap_cause_name(enum gap_cause cause)
{
    static const char *const NAMES[] = {"host launched late", "device was waiting", "unknown"};
    return NAMES[cause];
}

struct gap explain_gap(const struct profile *profile, const struct device *device,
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

gap_list find_gaps(const struct profile *profile, const struct device *device,
                   const struct overlap *overlap)
{
    gap_list gaps = {0};
    uint32_t next = 0;
    array_reserve(&gaps, overlap->sets[FREE].count);
    array_each (span, &overlap->sets[FREE])
        array_push(&gaps, explain_gap(profile, device, *span, &next));
    array_sort(&gaps, longer);
    return gaps;
}

gap_list settle_longest_gaps(struct longest_gaps *longest)
{
    array_sort(&longest->kept, longer);
    longest->kept.count = (uint32_t)MIN(longest->kept.count, longest->most);
    return longest->kept;
}

void offer_gap(struct longest_gaps *longest, const struct gap *gap)
{
    if (!longest->most || span_length(gap->span) < longest->shortest)
        return;
    array_push(&longest->kept, *gap);
    if (longest->kept.count / 2 < longest->most)
        return;
    settle_longest_gaps(longest);
    longest->shortest = span_length(array_last(&longest->kept)->span) + 1;
}
