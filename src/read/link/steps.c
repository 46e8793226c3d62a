/* Steps, from the marks that the device logs: a pair around each eager step, or the tags that a
 * graph passes as it runs. */
#include "base/sort.h"
#include "read/link/linker.h"

enum tag {
    MODEL_START = 0,
    MODEL_END = 1,
    FORWARD_START = 2,
    BACKWARD_END = 3,
    ITERATION_END = 4,
    FIRST_REDUCTION = 10000, /* even tags start a phase, odd ones end it */
    FIRST_INPUT_WAIT = 20000,
    STEP_START = 60000,
    STEP_END = 60001,
};

struct iteration {
    struct step step;
    uint16_t last_tag;
    bool follows_on; /* a further turn of a loop inside one run of the model */
};

struct owned_phase {
    struct step_phase phase;
    uint32_t iteration;
};

/* One model's iterations. The next may start before the last has ended, so a tag goes to the
 * oldest open one that has yet to pass it. */
struct model_run {
    ARRAY(struct iteration) iterations;
    ARRAY(struct owned_phase) phases;
    uint32_t oldest_open, awaiting[ITERATION_END + 1];
    struct map open_phases;
};

static struct step new_step(instant start, uint32_t model)
{
    return (struct step){{start, NO_INSTANT}, NO_INSTANT, NO_INSTANT, .model = model};
}

static uint32_t first_awaiting(struct model_run *run, uint16_t tag)
{
    uint32_t *index = &run->awaiting[tag];
    *index = MAX(*index, run->oldest_open);
    while (*index < run->iterations.count && run->iterations.at[*index].last_tag >= tag)
        ++*index;
    return *index;
}

static void pass_tag(struct model_run *run, const struct step_mark *mark)
{
    uint32_t index = first_awaiting(run, mark->tag);
    if (!run->iterations.at || index == run->iterations.count)
        array_push(&run->iterations,
                   (struct iteration){new_step(NO_INSTANT, mark->model), .follows_on = true});
    struct iteration *iteration = &run->iterations.at[index];
    iteration->last_tag = mark->tag;
    *(mark->tag == FORWARD_START  ? &iteration->step.forward_start
      : mark->tag == BACKWARD_END ? &iteration->step.backward_end
                                  : &iteration->step.span.end) = mark->time;
}

static void end_model(struct model_run *run, instant time)
{
    if (run->oldest_open == run->iterations.count)
        return;
    struct iteration *first = &run->iterations.at[run->oldest_open++];
    if (first->step.span.end == NO_INSTANT && !first->follows_on)
        first->step.span.end = time;
    while (run->oldest_open < run->iterations.count &&
           run->iterations.at[run->oldest_open].follows_on)
        run->oldest_open++;
}

static void pass_phase_tag(struct model_run *run, const struct step_mark *mark)
{
    bool is_reduction = mark->tag < FIRST_INPUT_WAIT;
    uint64_t key = pair_key(mark->id.stream, is_reduction);
    if (mark->tag % 2) {
        uint32_t open = map_remove(&run->open_phases, key);
        if (open != NO_INDEX)
            run->phases.at[open].phase.span.end = mark->time;
    } else if (run->iterations.count) {
        uint32_t last = run->iterations.count - 1;
        uint32_t owner = is_reduction ? first_awaiting(run, ITERATION_END) : last;
        map_put(&run->open_phases, key, run->phases.count);
        array_push(&run->phases, (struct owned_phase){{{mark->time, NO_INSTANT}, is_reduction},
                                                      MIN(owner, last)});
    }
}

DEFINE_ORDER(owner_before, struct owned_phase, a->iteration < b->iteration)

/* Iterations are numbered by counting: the index in a graph's marks is not reliable. */
static void keep_finished(struct device *device, struct model_run *run)
{
    uint64_t number = 0;
    uint32_t next_phase = 0;
    array_sort(&run->phases, owner_before);
    for (uint32_t i = 0; i < run->iterations.count; i++) {
        struct step step = run->iterations.at[i].step;
        if (run->iterations.at[i].follows_on && i)
            step.span.start = run->iterations.at[i - 1].step.span.end;
        bool finished = step.span.start != NO_INSTANT && step.span.end > step.span.start;
        step.first_phase = device->step_phases.count;
        for (; next_phase < run->phases.count && run->phases.at[next_phase].iteration == i;
             next_phase++)
            if (finished && run->phases.at[next_phase].phase.span.end != NO_INSTANT)
                array_push(&device->step_phases, run->phases.at[next_phase].phase);
        step.phase_count = device->step_phases.count - step.first_phase;
        if (finished)
            array_add(&device->steps, step)->index = ++number;
    }
    array_release(&run->iterations);
    array_release(&run->phases);
    map_release(&run->open_phases);
    *run = (struct model_run){0};
}

DEFINE_ORDER(mark_before, struct step_mark,
             a->model != b->model ? a->model < b->model : a->time < b->time)
DEFINE_ORDER(ends_before, struct step, a->span.end < b->span.end)

static void measure_data_waits(struct device *device)
{
    array_each (step, &device->steps) {
        if (step->forward_start == NO_INSTANT)
            continue;
        const struct step key = {.span.end = step->forward_start - 1};
        size_t earlier =
            sort_rank((const char *)device->steps.at, array_index(&device->steps, step), sizeof key,
                      &key, ends_before);
        if (earlier)
            step->data_wait = step->forward_start - device->steps.at[earlier - 1].span.end;
    }
}

void make_steps(struct device *device, struct device_records *records)
{
    struct model_run run = {0};
    struct map open_steps = {0};
    array_sort(&records->marks, mark_before);
    array_each (mark, &records->marks) {
        if (mark > records->marks.at && mark->model != mark[-1].model)
            keep_finished(device, &run);
        if (mark->tag == STEP_START) {
            map_put(&open_steps, mark->index, array_index(&records->marks, mark));
        } else if (mark->tag == STEP_END) {
            uint32_t start = map_remove(&open_steps, mark->index);
            if (start == NO_INDEX || records->marks.at[start].time > mark->time)
                continue;
            struct step *step =
                array_add(&device->steps, new_step(records->marks.at[start].time, mark->model));
            step->span.end = mark->time;
            step->index = mark->index;
            step->opener = records->marks.at[start].id;
            step->closer = mark->id;
        } else if (mark->tag == MODEL_START) {
            array_push(&run.iterations,
                       (struct iteration){.step = new_step(mark->time, mark->model)});
        } else if (mark->tag == MODEL_END) {
            end_model(&run, mark->time);
        } else if (mark->tag <= ITERATION_END) {
            pass_tag(&run, mark);
        } else if (mark->tag >= FIRST_REDUCTION && mark->tag < STEP_START) {
            pass_phase_tag(&run, mark);
        }
    }
    keep_finished(device, &run);
    array_sort(&device->steps, ends_before);
    measure_data_waits(device);
}
