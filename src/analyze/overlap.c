#include "analyze/overlap.h"

static struct interval busy_span(const interval_list *sets)
{
    struct interval span = NO_SPAN;
    for (enum activity activity = COMPUTING; activity <= COMMUNICATING; activity++)
        if (sets[activity].count)
            widen(&span,
                  (struct interval){sets[activity].at[0].start, array_last(&sets[activity])->end});
    return span;
}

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

    widen(&active, busy_span(sets));
    overlap.active = active;
    overlap.window = profile->window.text ? &profile->window.device : NULL;
    return overlap;
}

/* Those of FREE are the gaps around the intervals of COMPUTING. */
uint32_t count_parts(const struct overlap *overlap, enum activity activity)
{
    return activity == FREE ? overlap->sets[COMPUTING].count + 1 : overlap->sets[activity].count;
}

static void take_within(const interval_list *window, struct interval span, interval_taker *take,
                        void *context)
{
    if (span.start >= span.end)
        return;
    if (!window) {
        take(context, span);
        return;
    }
    for (uint32_t i = set_rank(window, span.start);
         i < window->count && window->at[i].start < span.end; i++) {
        struct interval shared = {MAX(span.start, window->at[i].start),
                                  MIN(span.end, window->at[i].end)};
        if (shared.start < shared.end)
            take(context, shared);
    }
}

static struct interval gap_before(const struct overlap *overlap, uint32_t index)
{
    const interval_list *computing = &overlap->sets[COMPUTING];
    return (struct interval){index ? computing->at[index - 1].end : overlap->active.start,
                             index < computing->count ? computing->at[index].start
                                                      : overlap->active.end};
}

void walk_activity(const struct overlap *overlap, enum activity activity, uint32_t first_part,
                   uint32_t end_part, interval_taker *take, void *context)
{
    if (activity != FREE) {
        for (uint32_t part = first_part; part < end_part; part++)
            take(context, overlap->sets[activity].at[part]);
        return;
    }
    const interval_list *talking = &overlap->sets[COMMUNICATING];
    uint32_t next = set_rank(talking, gap_before(overlap, first_part).start);
    for (uint32_t part = first_part; part < end_part; part++) {
        struct interval gap = gap_before(overlap, part);
        for (; next < talking->count && talking->at[next].start < gap.end; next++) {
            take_within(overlap->window, (struct interval){gap.start, talking->at[next].start},
                        take, context);
            gap.start = MAX(gap.start, talking->at[next].end);
            if (gap.start > gap.end) /* it may reach into the next gap */
                break;
        }
        take_within(overlap->window, gap, take, context);
    }
}

static void add_to_list(void *list, struct interval span)
{
    array_push((interval_list *)list, span);
}

interval_list list_free(const struct overlap *overlap)
{
    interval_list list = {0};
    walk_activity(overlap, FREE, 0, count_parts(overlap, FREE), add_to_list, &list);
    return list;
}

static void take_from(interval_list *set, const interval_list *taken)
{
    interval_list rest = set_difference(set, taken);
    array_release(set);
    *set = rest;
}

struct work_span measure_work(const struct profile *profile, const struct device *device)
{
    struct work_span work = {.overlap = measure_overlap(profile, device)};
    interval_list *sets = work.overlap.sets;
    work.span = busy_span(sets);
    sets[FREE] = list_free(&work.overlap);
    work.free_outside = set_length_within(&sets[FREE], ALL_TIME);
    if (work.span.start > work.span.end) {
        sets[FREE].count = 0;
        return work;
    }
    array_each (span, &sets[FREE])
        *span = (struct interval){MAX(span->start, work.span.start), MIN(span->end, work.span.end)};
    array_keep(span, &sets[FREE], span->start < span->end);
    if (profile->window.text) {
        take_from(&sets[FREE], &device->cut_computing);
        take_from(&sets[FREE], &device->cut_communication);
        take_from(&sets[EXPOSED_COMMUNICATION], &device->cut_computing);
    }
    work.free_outside -= set_length_within(&sets[FREE], ALL_TIME);
    return work;
}
