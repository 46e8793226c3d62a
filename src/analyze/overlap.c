#include "analyze/overlap.h"

/* What two sets, both within `whole`, leave of it. Their union would take as much memory again. */
static interval_list uncovered(struct interval whole, const interval_list *a,
                               const interval_list *b)
{
    interval_list rest = {0};
    instant reached = whole.start;
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->at[i].start <= b->at[j].start);
        struct interval next = from_a ? a->at[i++] : b->at[j++];
        if (next.start >= whole.end)
            break;
        if (next.start > reached)
            array_push(&rest, (struct interval){reached, next.start});
        reached = MAX(reached, next.end);
    }
    if (reached < whole.end)
        array_push(&rest, (struct interval){reached, whole.end});
    return rest;
}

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
    sets[FREE] = uncovered(active, &sets[COMPUTING], &sets[COMMUNICATING]);
    if (profile->window.text) {
        interval_list outside =
            set_difference(&(interval_list){&active, 1, 1}, &profile->window.device);
        sets[FREE] = set_difference(&sets[FREE], &outside);
    }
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
    work.span = busy_span(sets);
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
