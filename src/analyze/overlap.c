#include "analyze/overlap.h"

struct overlap measure_overlap(const struct profile *profile, const struct device *device)
{
    struct overlap overlap = {0};
    interval_list *sets = overlap.sets;
    struct interval active = NO_SPAN;
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        struct interval span = {task->start, task_end(task)};
        if (is_computing(profile, task))
            extend_set(&sets[COMPUTING], span);
        if (!(launch->flags & LAUNCH_BOOKKEEPING))
            widen(&active, span);
    }
    array_each (collective, &device->collectives)
        extend_set(&sets[COMMUNICATING], collective->span);
    sets[EXPOSED_COMMUNICATION] = set_difference(&sets[COMMUNICATING], &sets[COMPUTING]);

    interval_list busy = set_union(&sets[COMPUTING], &sets[COMMUNICATING]);
    if (busy.count)
        widen(&active, (struct interval){busy.at[0].start, array_last(&busy)->end});
    sets[FREE] = set_difference(&(interval_list){&active, 1, 1}, &busy);
    if (profile->window.text) {
        interval_list outside =
            set_difference(&(interval_list){&active, 1, 1}, &profile->window.device);
        sets[FREE] = set_difference(&sets[FREE], &outside);
    }
    array_release(&busy);
    return overlap;
}

static void take_from(interval_list *set, const interval_list *taken)
{
    interval_list rest = set_difference(set, taken);
    array_release(set);
    *set = rest;
}

struct work_span measure_work(const struct profile *profile, const struct device *device)
{
    struct work_span work = {measure_overlap(profile, device), NO_SPAN, 0};
    interval_list *sets = work.overlap.sets;
    for (enum activity activity = COMPUTING; activity <= COMMUNICATING; activity++)
        if (sets[activity].count)
            widen(&work.span,
                  (struct interval){sets[activity].at[0].start, array_last(&sets[activity])->end});
    work.free_outside = set_length_within(&sets[FREE], ALL_TIME);
    if (work.span.start > work.span.end) {
        sets[FREE].count = 0;
        return work;
    }
    struct interval outside[] = {{NO_INSTANT, work.span.start}, {work.span.end, INT64_MAX}};
    take_from(&sets[FREE], &(interval_list){outside, 2, 2});
    if (profile->window.text) {
        take_from(&sets[FREE], &device->cut_computing);
        take_from(&sets[FREE], &device->cut_communication);
        take_from(&sets[EXPOSED_COMMUNICATION], &device->cut_computing);
    }
    work.free_outside -= set_length_within(&sets[FREE], ALL_TIME);
    return work;
}
