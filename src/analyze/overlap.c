#include "analyze/overlap.h"

struct overlap measure_overlap(const struct profile *profile, const struct device *device)
{
    struct overlap overlap = {0};
    interval_list *sets = overlap.sets;
    struct interval active = NO_SPAN;
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        const struct kernel *kernel = kernel_of(profile, launch);
        struct interval span = {task->start, task_end(task)};
        if (kernel && !(kernel->flags & KERNEL_COMMUNICATES))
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
