#include "analyze/operators.h"

static struct interval span_of(const struct profile *profile, const struct operator_run *run)
{
    const struct device *device = &profile->devices.at[run->device];
    if (run->is_collective)
        return device->collectives.at[run->index].span;
    const struct task *task = &device->tasks.at[run->index];
    return (struct interval){task->start, task_end(task)};
}

/* Moves on to the first that has a row. False if there is none. */
static bool find_row(const struct profile *profile, struct operator_run *run)
{
    const struct device *device = &profile->devices.at[run->device];
    uint32_t count = run->is_collective ? device->collectives.count : device->tasks.count;
    for (; run->index < count; run->index++)
        if (run->is_collective ? !device->collectives.at[run->index].fused /* its kernel has it */
                               : operator_of(profile, &device->tasks.at[run->index]) != NULL)
            return true;
    return false;
}

/* Each device's tasks and collectives are by start already, so they are merged. */
operator_list list_operators(const struct profile *profile)
{
    operator_list runs = {0}, heads = {0};
    for (uint32_t i = 0; i < 2 * profile->devices.count; i++)
        array_push(&heads, (struct operator_run){0, (uint16_t)(i / 2), i % 2});
    array_keep(head, &heads, find_row(profile, head));
    while (heads.count) {
        struct operator_run *first = heads.at;
        array_each (head, &heads)
            if (span_of(profile, head).start < span_of(profile, first).start)
                first = head;
        array_push(&runs, *first);
        first->index++;
        if (!find_row(profile, first))
            array_keep(head, &heads, head != first);
    }
    array_release(&heads);
    return runs;
}

int64_t operator_wait(const struct profile *profile, const operator_list *runs,
                      const struct operator_run *run)
{
    for (const struct operator_run *before = run; before != runs->at;)
        if ((--before)->device == run->device)
            return MAX(0, span_of(profile, run).start - span_of(profile, before).end);
    return 0;
}
