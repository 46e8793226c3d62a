#include "analyze/steps.h"

static bool is_receive(const struct profile *profile, const struct collective *collective)
{
    return starts_with(profile_text(profile, collective->name), "hcom_receive");
}

static void add_own_work(struct step_work *works, const struct profile *profile,
                         const struct device *device, const struct overlap *overlap)
{
    uint32_t count = device->numbered_steps.count;
    instant(*reached)[ACTIVITIES] = memory_zeroed(count, sizeof *reached);
    array_each (task, &device->tasks) {
        if (task->step >= count || !is_computing(profile, task))
            continue;
        struct step_work *work = &works[task->step];
        work->first_start = MIN(work->first_start, task->start);
        work->last_end = MAX(work->last_end, task_end(task));
        work->activities[COMPUTING] += span_length(not_yet_covered(
            &reached[task->step][COMPUTING], (struct interval){task->start, task_end(task)}));
    }
    array_each (collective, &device->collectives) {
        if (collective->step >= count)
            continue;
        struct step_work *work = &works[collective->step];
        struct interval span =
            not_yet_covered(&reached[collective->step][COMMUNICATING], collective->span);
        work->first_start = MIN(work->first_start, collective->span.start);
        work->last_end = MAX(work->last_end, collective->span.end);
        work->activities[COMMUNICATING] += span_length(span);
        work->activities[EXPOSED_COMMUNICATION] +=
            set_length_within(&overlap->sets[EXPOSED_COMMUNICATION], span);
    }
    memory_release(reached);
}

static void add_work_within(struct step_work *work, const struct overlap *overlap,
                            struct interval span)
{
    for (enum activity activity = 0; activity < FREE; activity++) {
        const interval_list *set = &overlap->sets[activity];
        work->activities[activity] = set_length_within(set, span);
        if (!set_meets(set, span))
            continue;
        size_t after = set_rank(set, span.end);
        bool reaches_on = after < set->count && set->at[after].start < span.end;
        work->first_start = MIN(work->first_start, set->at[set_rank(set, span.start)].start);
        work->last_end =
            MAX(work->last_end, reaches_on || !after ? span.end : set->at[after - 1].end);
    }
}

struct step_work *measure_step_work(const struct profile *profile, const struct device *device,
                                    const struct overlap *overlap)
{
    const step_list *steps = &device->numbered_steps;
    struct step_work *works = memory_zeroed(steps->count, sizeof *works);
    for (uint32_t i = 0; i < steps->count; i++) {
        works[i].first_start = INT64_MAX;
        if (device->step_source == STEPS_TIMED)
            add_work_within(&works[i], overlap, steps->at[i].span);
    }
    if (steps->count && device->step_source != STEPS_TIMED)
        add_own_work(works, profile, device, overlap);
    array_each (collective, &device->collectives)
        if (collective->step < steps->count && is_receive(profile, collective))
            works[collective->step].bubble =
                add_saturating(works[collective->step].bubble, span_length(collective->span));
    return works;
}

bool outputs_have_steps(const struct profile *profile)
{
    /* In graph mode, MindSpore's steps are known only to the device. */
    return array_find(device, &profile->devices,
                      device->numbered_steps.count && device->step_source != STEPS_INFERRED &&
                          (device->step_source == STEPS_OF_FRAMEWORK ||
                           profile->framework.kind == FRAMEWORK_MINDSPORE));
}

static void add_row(step_time_list *times, struct step_time row, instant began)
{
    bool has_work = row.work.first_start != INT64_MAX;
    if (has_work && began != INT64_MAX)
        row.preparing = row.work.first_start - began;
    if (has_work || row.work.activities[FREE])
        array_push(times, row);
}

/* The frameworks go by the recorded times, and leave out the wait for a step's first work. */
static void add_step_rows(step_time_list *times, const struct profile *profile,
                          const struct device *device, const struct overlap *overlap)
{
    struct step_work *works = measure_step_work(profile, device, overlap);
    interval_list idle = list_free(overlap);
    bool of_framework = device->step_source == STEPS_OF_FRAMEWORK;
    uint32_t next = 0;
    array_each (step, &device->numbered_steps) {
        struct step_work work = works[array_index(&device->numbered_steps, step)];
        struct interval span =
            of_framework ? (struct interval){step->work.start, MAX(step->work.end, step->host.end)}
                         : step->span;
        for (; next < idle.count && idle.at[next].start < span.end; next++)
            if (idle.at[next].start >= span.start)
                work.activities[FREE] += span_length(idle.at[next]);
        add_row(times, (struct step_time){.step = step, .device = device->setup->id, .work = work},
                of_framework ? step->host.start : INT64_MAX);
    }
    array_release(&idle);
    memory_release(works);
}

static void add_whole_row(step_time_list *times, const struct profile *profile,
                          const struct device *device, const struct overlap *overlap)
{
    const range_list *operators = &profile->framework.operators;
    struct step_work work = {.first_start = INT64_MAX};
    add_work_within(&work, overlap, ALL_TIME);
    interval_list idle = list_free(overlap);
    work.activities[FREE] = set_length_within(&idle, ALL_TIME);
    array_release(&idle);
    array_each (collective, &device->collectives)
        if (is_receive(profile, collective))
            work.bubble = add_saturating(work.bubble, span_length(collective->span));
    add_row(times, (struct step_time){.device = device->setup->id, .work = work},
            operators->count ? operators->at[0].span.start : INT64_MAX);
}

step_time_list measure_steps(const struct profile *profile, const struct overlap *overlaps)
{
    step_time_list times = {0};
    bool by_step = outputs_have_steps(profile);
    array_each (device, &profile->devices)
        (by_step ? add_step_rows : add_whole_row)(
            &times, profile, device, &overlaps[array_index(&profile->devices, device)]);
    return times;
}
