#include "export/framework/operator_times.h"

#include "analyze/steps.h"

static void add_device_times(struct operator_time *times, const struct profile *profile,
                             const struct device *device)
{
    text_id cube = find_interned(&profile->texts.table, "AI_CORE", strlen("AI_CORE"));
    launched_list launched = list_launched(profile, device);
    array_each (work, &launched) {
        uint32_t owner = operator_of_call(&profile->framework, work->call);
        if (owner == NO_INDEX)
            continue;
        const struct task *task = work->is_collective ? NULL : &device->tasks.at[work->index];
        double time = to_microseconds(task ? task->duration : span_duration(work->span));
        times[owner].own[ANY_CORE] += time;
        if (task && task_class(profile, task) == cube)
            times[owner].own[CUBE_CORE] += time;
    }
    array_release(&launched);
}

struct operator_time *measure_operators(const struct profile *profile)
{
    const range_list *operators = &profile->framework.operators;
    struct operator_time *times = memory_zeroed(operators->count, sizeof *times);
    array_each (device, &profile->devices)
        add_device_times(times, profile, device);
    for (uint32_t i = operators->count; i--;) { /* children come after their parent */
        const struct range *range = &operators->at[i];
        times[i].own_on_host = span_length(range->span);
        for (size_t filter = 0; filter < CORE_FILTERS; filter++) {
            times[i].total[filter] += times[i].own[filter];
            if (range->link != NO_INDEX)
                times[range->link].total[filter] += times[i].total[filter];
        }
    }
    array_each (range, operators) { /* children on two threads may overlap */
        if (range->link == NO_INDEX)
            continue;
        struct operator_time *parent = &times[range->link];
        parent->own_on_host -= span_length(not_yet_covered(&parent->children_end, range->span));
    }
    return times;
}
