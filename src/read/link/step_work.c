/* Gives each task and collective the step in which it was launched. */
#include "base/sort.h"
#include "read/link/origins.h"

DEFINE_ORDER(host_starts_before, struct numbered_step, a->host.start < b->host.start)

static uint32_t step_on_host_at(const step_list *steps, instant time, uint32_t guess)
{
    if (!steps->at)
        return NO_INDEX;
    if (guess < steps->count && steps->at[guess].host.start <= time &&
        time <= steps->at[guess].host.end &&
        (guess + 1 == steps->count || time < steps->at[guess + 1].host.start))
        return guess;
    const struct numbered_step key = {.host.start = time};
    size_t rank =
        sort_rank((const char *)steps->at, steps->count, sizeof key, &key, host_starts_before);
    return rank && time <= steps->at[rank - 1].host.end ? (uint32_t)rank - 1 : NO_INDEX;
}

static step_list list_framework_steps(const struct framework *framework, int64_t clock_offset)
{
    step_list steps = {0};
    array_each (step, &framework->steps)
        array_push(&steps, (struct numbered_step){.number = step->number,
                                                  .span = {step->host.start - clock_offset,
                                                           step->host.end - clock_offset},
                                                  .host = step->host});
    return steps;
}

DEFINE_ORDER(task_starts_before, struct task, a->start < b->start)

instant mark_launched_at(const struct profile *profile, const struct device *device,
                         struct task_id id, instant time)
{
    enum { NEAR = 64 };
    const struct task key = {.start = time};
    size_t rank = sort_rank((const char *)device->tasks.at, device->tasks.count, sizeof key, &key,
                            task_starts_before);
    for (size_t i = rank - MIN(rank, NEAR); i < MIN(rank + NEAR, device->tasks.count); i++) {
        const struct task *task = &device->tasks.at[i];
        const struct launch *launch = origin_of(profile, task);
        if (task->id.stream == id.stream && task->id.task == id.task && launch &&
            starts_with(profile_text(profile, kind_of_launch(profile, launch)->type),
                        "PROFILER_TRACE"))
            return launch->time;
    }
    return NO_INSTANT;
}

/* Fails, and changes nothing, unless all of them are found, in order. */
static bool find_marks_on_host(const struct profile *profile, struct device *device,
                               const interval_list *known)
{
    interval_list spans = {0};
    array_each (step, &device->steps) {
        if (step->model != NO_MODEL)
            continue;
        struct interval host =
            known->count ? known->at[array_index(&device->steps, step)]
                         : (struct interval){
                               mark_launched_at(profile, device, step->opener, step->span.start),
                               mark_launched_at(profile, device, step->closer, step->span.end)};
        if (host.start == NO_INSTANT || host.end < host.start ||
            (spans.count && host.start < array_last(&spans)->end))
            return false;
        array_push(&spans, host);
    }
    for (uint32_t i = 0; i < spans.count; i++)
        device->numbered_steps.at[i].host = spans.at[i];
    return spans.count > 0;
}

/* False if no launch tells. Marks pass through a framework's task queue as kernels do. `step` comes
 * with a guess. */
static bool find_step(const struct profile *profile, const struct device *device,
                      const struct task *task, uint32_t *step)
{
    const struct launch *launch = origin_of(profile, task);
    uint32_t guess = *step;
    *step = NO_INDEX;
    if (!launch || device->step_source == STEPS_TIMED)
        return false;
    *step = step_on_host_at(&device->numbered_steps,
                            device->step_source == STEPS_OF_FRAMEWORK ? asked_at(profile, launch)
                                                                      : launch->time,
                            guess);
    return true;
}

/* A collective goes whole, with its first task whose launch is known. False if it has none. */
static bool assign_collective(const struct profile *profile, struct device *device,
                              struct collective *collective, bool by_time)
{
    const struct transfer *transfers = &device->transfers.at[collective->first_transfer];
    bool is_known = false;
    for (uint32_t i = 0; i < collective->transfer_count && !is_known; i++)
        is_known =
            find_step(profile, device, &device->tasks.at[transfers[i].task], &collective->step);
    if (!is_known)
        collective->step =
            by_time ? step_at(&device->numbered_steps, collective->span.start) : NO_INDEX;
    for (uint32_t i = 0; i < collective->transfer_count; i++)
        device->tasks.at[transfers[i].task].step = collective->step;
    return is_known;
}

/* Work whose launch is not known goes to the step during which it starts, once the rest has given
 * the steps their spans. */
static void assign_work(const struct profile *profile, struct device *device)
{
    index_array unknown = {0};
    uint32_t step = NO_INDEX;
    array_each (task, &device->tasks) {
        if (!find_step(profile, device, task, &step))
            array_push(&unknown, array_index(&device->tasks, task));
        task->step = step;
    }
    bool moves = false;
    array_each (collective, &device->collectives)
        moves |= !assign_collective(profile, device, collective, false);
    settle_steps(profile, device);
    array_each (index, &unknown) {
        struct task *task = &device->tasks.at[*index];
        uint32_t by_time = step_at(&device->numbered_steps, task->start);
        moves |= by_time != task->step;
        task->step = by_time;
    }
    if (unknown.count && moves) {
        array_each (collective, &device->collectives)
            assign_collective(profile, device, collective, true);
        settle_steps(profile, device);
    }
    array_release(&unknown);
}

static void drop_steps_without_work(struct device *device)
{
    bool *keeps = memory_zeroed(device->numbered_steps.count, sizeof *keeps);
    array_each (step, &device->numbered_steps)
        keeps[array_index(&device->numbered_steps, step)] = step->work.start <= step->work.end;
    keep_steps(device, keeps);
    memory_release(keeps);
}

void assign_steps(const struct profile *profile, struct device *device, const struct rest *rest)
{
    if (profile->framework.steps.count) {
        device->step_source = STEPS_OF_FRAMEWORK;
        device->numbered_steps = list_framework_steps(&profile->framework, device->clock_offset);
        assign_work(profile, device);
        drop_steps_without_work(device);
    }
    if (device->numbered_steps.count)
        return;
    device->step_source = STEPS_NONE;
    device->numbered_steps = model_steps(device, main_model(device));
    if (!device->numbered_steps.count)
        return;
    device->step_source =
        find_marks_on_host(profile, device, &rest->marked_steps) ? STEPS_MARKED : STEPS_TIMED;
    assign_work(profile, device);
}
