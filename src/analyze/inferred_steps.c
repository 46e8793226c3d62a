#include "analyze/inferred_steps.h"

#include "analyze/iterations.h"

static instant earliest_start(const struct device *device, const struct iterations *iterations,
                              uint32_t first, uint32_t end)
{
    uint32_t task = NO_INDEX; /* tasks are in the order of their starts */
    for (uint32_t i = first; i < end; i++)
        task = MIN(task, iterations->kernels.at[i]);
    return task == NO_INDEX ? INT64_MAX : device->tasks.at[task].start;
}

/* A step lasts until the next begins, so it holds the collectives after its last kernel. The last
 * may do so for as long as the longest other one, or until the epilogue. */
static step_list list_spans(const struct device *device, const struct iterations *iterations)
{
    step_list steps = {0};
    const uint32_t *bounds = iterations->bounds.at;
    uint32_t count = count_iterations(iterations);
    int64_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        instant start = earliest_start(device, iterations, bounds[i], bounds[i + 1]);
        if (steps.count) {
            array_last(&steps)->span.end = start;
            longest = MAX(longest, span_length(array_last(&steps)->span));
        }
        array_push(&steps, (struct numbered_step){.number = i + 1,
                                                  .span = {start, start + longest},
                                                  .host = NO_SPAN,
                                                  .work = NO_SPAN});
    }
    instant epilogue = earliest_start(device, iterations, bounds[count], iterations->kernels.count);
    if (steps.count)
        array_last(&steps)->span.end = MIN(array_last(&steps)->span.end, epilogue);
    return steps;
}

static void assign_work(struct device *device, const struct iterations *iterations)
{
    const step_list *steps = &device->numbered_steps;
    uint32_t step = 0;
    array_each (task, &device->tasks) {
        while (step < steps->count && steps->at[step].span.end <= task->start)
            step++;
        task->step =
            step < steps->count && steps->at[step].span.start <= task->start ? step : NO_INDEX;
    }
    step = NO_INDEX;
    for (uint32_t i = 0, next = 0; i < iterations->kernels.count; i++) {
        if (next <= steps->count && i == iterations->bounds.at[next]) {
            step = next < steps->count ? next : NO_INDEX;
            next++;
        }
        device->tasks.at[iterations->kernels.at[i]].step = step;
    }
    array_each (collective, &device->collectives) {
        collective->step = step_at(steps, collective->span.start);
        for (uint32_t i = 0; i < collective->transfer_count; i++)
            device->tasks.at[device->transfers.at[collective->first_transfer + i].task].step =
                collective->step;
    }
}

const char *infer_steps(const struct profile *profile, struct device *device)
{
    if (device->step_source != STEPS_NONE)
        return NULL;
    struct iterations iterations = find_iterations(profile, device, NULL);
    const char *finding = describe_iterations(&iterations);
    if (count_iterations(&iterations)) {
        device->step_source = STEPS_INFERRED;
        device->numbered_steps = list_spans(device, &iterations);
        assign_work(device, &iterations);
        /* The last step ends with its work. */
        array_last(&device->numbered_steps)->span.end =
            array_last(&device->numbered_steps)->span.start;
        settle_steps(profile, device);
    }
    array_release(&iterations.kernels);
    array_release(&iterations.bounds);
    return finding;
}
