#include "analyze/operators.h"

#include "base/sort.h"

DEFINE_ORDER(run_before, struct operator_run, a->start < b->start)

operator_list list_operators(const struct profile *profile)
{
    operator_list runs = {0};
    array_each (device, &profile->devices) {
        uint16_t number = (uint16_t)array_index(&profile->devices, device);
        array_each (task, &device->tasks)
            if (operator_of(profile, task))
                array_push(&runs,
                           (struct operator_run){
                               {task->start}, array_index(&device->tasks, task), number, false});
        array_each (collective, &device->collectives)
            if (!collective->fused) /* its kernel has the row */
                array_push(&runs,
                           (struct operator_run){{collective->span.start},
                                                 array_index(&device->collectives, collective),
                                                 number,
                                                 true});
    }
    array_sort(&runs, run_before);

    instant *last_end = memory_zeroed(profile->devices.count, sizeof *last_end);
    array_each (run, &runs) {
        const struct device *device = &profile->devices.at[run->device];
        run->wait = last_end[run->device] ? MAX(0, run->start - last_end[run->device]) : 0;
        last_end[run->device] = run->is_collective ? device->collectives.at[run->index].span.end
                                                   : task_end(&device->tasks.at[run->index]);
    }
    memory_release(last_end);
    return runs;
}
