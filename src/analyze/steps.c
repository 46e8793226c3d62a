#include "analyze/steps.h"

#include "base/sort.h"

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
        array_push(&steps, (struct numbered_step){step->index, span, NO_SPAN});
    }
    return steps;
}

step_list framework_steps(const struct framework *framework)
{
    step_list steps = {0};
    array_each (step, &framework->steps)
        array_push(&steps, (struct numbered_step){step->number, step->device, step->host});
    return steps;
}

step_list whole_steps(const struct profile *profile, const struct device *device)
{
    if (!profile->framework.steps.count)
        return model_steps(device, main_model(device));
    step_list steps = framework_steps(&profile->framework);
    array_each (step, &steps)
        step->span.start = MIN(
            step->span.start, profile->framework.steps.at[array_index(&steps, step)].waiting_since);
    return steps;
}

step_list output_steps(const struct profile *profile)
{
    /* In graph mode, MindSpore's steps are known only to the device. */
    if (!profile->framework.steps.count && profile->framework.kind == FRAMEWORK_MINDSPORE &&
        profile->devices.count)
        return whole_steps(profile, &profile->devices.at[0]);
    return framework_steps(&profile->framework);
}

DEFINE_ORDER(ends_before, struct numbered_step, a->span.end < b->span.end)

uint32_t step_at(const step_list *steps, instant time)
{
    const struct numbered_step key = {.span.end = time};
    size_t rank = sort_rank((const char *)steps->at, steps->count, sizeof key, &key, ends_before);
    return rank < steps->count && steps->at[rank].span.start <= time ? (uint32_t)rank : NO_INDEX;
}

/* NULL if the interval starts in no step. */
static struct step_time *count_in(struct step_time *rows, const step_list *steps,
                                  struct interval span)
{
    uint32_t step = steps->count ? step_at(steps, span.start) : 0;
    if (step == NO_INDEX)
        return NULL;
    widen(&rows[step].span, span);
    return &rows[step];
}

static void fill_rows(struct step_time *rows, const struct profile *profile,
                      const struct device *device, const struct overlap *overlap,
                      const step_list *steps)
{
    for (enum activity activity = 0; activity < ACTIVITIES; activity++) {
        array_each (span, &overlap->sets[activity]) {
            struct step_time *row = count_in(rows, steps, *span);
            if (!row)
                continue;
            row->activities[activity] += span_length(*span);
            if (activity != FREE)
                row->first_work = MIN(row->first_work, span->start);
        }
    }
    array_each (collective, &device->collectives) {
        if (!starts_with(profile_text(profile, collective->name), "hcom_receive"))
            continue;
        struct step_time *row = count_in(rows, steps, collective->span);
        if (row)
            row->bubble = add_saturating(row->bubble, span_length(collective->span));
    }
}

step_time_list measure_steps(const struct profile *profile, const struct overlap *overlaps,
                             const step_list *steps)
{
    const range_list *operators = &profile->framework.operators;
    uint32_t count = MAX(steps->count, 1);
    struct step_time *rows = memory_resize(NULL, count, sizeof *rows);
    step_time_list times = {0};
    array_each (device, &profile->devices) {
        for (uint32_t i = 0; i < count; i++)
            rows[i] = (struct step_time){steps->count ? &steps->at[i] : NULL, device->setup->id,
                                         .span = NO_SPAN, .first_work = INT64_MAX};
        fill_rows(rows, profile, device, &overlaps[array_index(&profile->devices, device)], steps);
        for (struct step_time *row = rows; row < rows + count; row++) {
            instant began = row->step          ? row->step->host.start
                            : operators->count ? operators->at[0].span.start
                                               : INT64_MAX;
            if (began != INT64_MAX && row->first_work != INT64_MAX)
                row->preparing = row->first_work - began;
            if (row->span.start <= row->span.end)
                array_push(&times, *row);
        }
    }
    memory_release(rows);
    return times;
}
