/* The steps that answers and windows count: see step_of_task. */
#include "base/sort.h"
#include "model/profile.h"

const char *step_source_name(enum step_source source)
{
    static const char *const NAMES[] = {[STEPS_NONE] = NULL,
                                        [STEPS_OF_FRAMEWORK] = "framework",
                                        [STEPS_MARKED] = "marks",
                                        [STEPS_TIMED] = "device",
                                        [STEPS_INFERRED] = "inferred"};
    return NAMES[source];
}

uint32_t main_model(const struct device *device)
{
    struct map counts = {0};
    uint32_t best = NO_MODEL, most = 0;
    array_each (step, &device->steps) {
        uint32_t count = map_get_or_put(&counts, step->model, 0) + 1;
        map_put(&counts, step->model, count);
        if (count > most || step->model == NO_MODEL) {
            best = step->model;
            most = step->model == NO_MODEL ? UINT32_MAX : count;
        }
    }
    map_release(&counts);
    return best;
}

step_list model_steps(const struct device *device, uint32_t model)
{
    step_list steps = {0};
    array_each (step, &device->steps) {
        if (step->model != model)
            continue;
        struct interval span = step->span;
        if (steps.count)
            span.start = MAX(span.start, array_last(&steps)->span.end);
        array_push(&steps,
                   (struct numbered_step){
                       .number = step->index, .span = span, .host = NO_SPAN, .work = NO_SPAN});
    }
    return steps;
}

DEFINE_ORDER(ends_before, struct numbered_step, a->span.end < b->span.end)

uint32_t step_at(const step_list *steps, instant time)
{
    const struct numbered_step key = {.span.end = time};
    size_t rank = array_rank(steps, &key, ends_before);
    return rank < steps->count && steps->at[rank].span.start <= time ? (uint32_t)rank : NO_INDEX;
}

/* A kernel that serves collectives may stay for many steps, so its collectives stand for it. A
 * framework's step also lasts for its copies and events, as in the frameworks' own files. */
static bool is_work(const struct profile *profile, const struct device *device,
                    const struct task *task)
{
    const struct launch *launch = launch_of(profile, task);
    if (launch->flags & LAUNCH_HAS_CONTEXTS || launch->movement != NO_INDEX)
        return false;
    if (launch->kernel != NO_INDEX)
        return !(kernel_of(profile, launch)->flags & KERNEL_COMMUNICATES);
    return device->step_source == STEPS_OF_FRAMEWORK && launch->call != NO_INDEX &&
           ends_flow(profile, launch);
}

void settle_steps(const struct profile *profile, struct device *device)
{
    step_list *steps = &device->numbered_steps;
    array_each (step, steps)
        step->work = NO_SPAN;
    array_each (task, &device->tasks)
        if (task->step < steps->count && is_work(profile, device, task))
            widen(&steps->at[task->step].work, (struct interval){task->start, task_end(task)});
    array_each (collective, &device->collectives)
        if (collective->step < steps->count)
            widen(&steps->at[collective->step].work, collective->span);
    instant reached = NO_INSTANT;
    array_each (step, steps) {
        if (device->step_source != STEPS_TIMED)
            widen(&step->span, step->work);
        step->span.start = MAX(step->span.start, reached);
        reached = step->span.end = MAX(step->span.start, step->span.end);
    }
}

void keep_steps(struct device *device, const bool *keeps)
{
    step_list *steps = &device->numbered_steps;
    uint32_t *place = memory_resize(NULL, steps->count, sizeof *place), kept = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        place[i] = keeps[i] ? kept : NO_INDEX;
        if (keeps[i])
            steps->at[kept++] = steps->at[i];
    }
    if (kept < steps->count) {
        array_each (task, &device->tasks)
            task->step = task->step < steps->count ? place[task->step] : NO_INDEX;
        array_each (collective, &device->collectives)
            collective->step = collective->step < steps->count ? place[collective->step] : NO_INDEX;
    }
    steps->count = kept;
    memory_release(place);
}
