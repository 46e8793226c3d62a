/* Steps and their phases, on a thread of the Ascend Hardware layer for each model. */
#include <inttypes.h>

#include "export/timeline/events.h"
#include "export/timeline/layers.h"

struct step_layer {
    const struct device *device;
    uint32_t pid;
    const uint32_t *first_reduction; /* by step: reductions are numbered through the capture */
};

static struct track_id step_track(uint32_t pid, const struct step *step)
{
    enum { FIRST_STEP_THREAD = 70000 };
    return (struct track_id){pid, (int32_t)(step->model + FIRST_STEP_THREAD)};
}

static void arg_instant(struct events *events, const char *key, instant time)
{
    struct buffer *out = begin_string(events, key);
    if (time == NO_INSTANT)
        put_text(out, "N/A");
    else
        put_thousandths(out, time);
    end_string(events);
}

static void end_with_duration(struct events *events, const char *key, int64_t nanoseconds)
{
    arg_real(events, key, (double)nanoseconds / NS_PER_US);
    end_event(events);
}

static void open_part(struct events *events, struct track_id track, const struct step *step,
                      const char *name, const char *category, struct interval span)
{
    put_format(begin_event(events), "%s %" PRIu64, name, step->index);
    open_slice(events, track, span.start, span_duration(span), category);
    arg_unsigned(events, "Iteration ID", step->index);
}

/* An arrow from the end of one step's backward pass to the next one's forward pass. */
static void put_data_wait(struct events *events, struct track_id track, const struct step *step)
{
    char *members =
        format_text(",\"cat\":\"Data_aug Bound\",\"id\":\"Data_aug Bound %u_%" PRId64 "\"",
                    track.pid, track.tid);
    put_format(begin_event(events), "Data_aug Bound %" PRIu64, step->index - 1);
    open_event(events, track, step->forward_start, 't', members);
    arg_unsigned(events, "Iteration ID", step->index);
    end_event(events);
    put_format(begin_event(events), "Data_aug Bound %" PRIu64, step->index);
    open_event(events, track, step->backward_end + step->data_wait / 2, 's', members);
    end_with_duration(events, "Data_aug Bound(us)", step->data_wait);
    memory_release(members);
}

static void put_passes(struct events *events, struct track_id track, const struct step *step)
{
    open_part(events, track, step, "FP_BP Time", "FP_BP Time",
              (struct interval){step->forward_start, step->backward_end});
    arg_instant(events, "FP Start", step->forward_start);
    arg_instant(events, "BP End", step->backward_end);
    end_with_duration(events, "FP_BP Time(us)", step->backward_end - step->forward_start);
    open_part(events, track, step, "Iteration Refresh", "Iteration Refresh",
              (struct interval){step->backward_end, step->span.end});
    arg_instant(events, "BP End", step->backward_end);
    arg_instant(events, "Iteration End", step->span.end);
    end_with_duration(events, "Iteration Refresh(us)", step->span.end - step->backward_end);
    if (!events->survey) /* these arrows have loose ends */
        put_data_wait(events, track, step);
}

static void put_reduction(struct events *events, struct track_id track, const struct step *step,
                          struct interval span, uint32_t number)
{
    put_format(begin_event(events), "Reduce_%" PRIu64 "_%u", step->index, number);
    open_slice(events, track, span.start, span_duration(span), "Reduce");
    arg_unsigned(events, "Iteration ID", step->index);
    put_format(events->out, "\"Reduce Start %u\":\"%" PRId64 "\",\"Reduce End %u\":\"%" PRId64 "\"",
               number, span.start, number, span.end);
    end_event(events);
}

static void put_input_wait(struct events *events, struct track_id track, struct interval span)
{
    put_text(begin_event(events), "GetNext");
    open_slice(events, track, span.start, span_duration(span), "GetNext Time");
    arg_instant(events, "GetNext Start", span.start);
    arg_instant(events, "GetNext End", span.end);
    end_with_duration(events, "GetNext Time(us)", span.end - span.start);
}

static void put_step(struct events *events, const void *context, size_t index)
{
    const struct step_layer *layer = context;
    const struct step *step = &layer->device->steps.at[index];
    struct track_id track = step_track(layer->pid, step);
    open_part(events, track, step, "Iteration", "Iteration Time", step->span);
    arg_instant(events, "FP Start", step->forward_start);
    arg_instant(events, "BP End", step->backward_end);
    arg_instant(events, "Iteration End", step->span.end);
    end_with_duration(events, "Iteration Time(us)", step->span.end - step->span.start);
    if (step->forward_start != NO_INSTANT && step->backward_end != NO_INSTANT)
        put_passes(events, track, step);
    uint32_t reduction = layer->first_reduction[index];
    for (uint32_t i = 0; i < step->phase_count; i++) {
        const struct step_phase *phase = &layer->device->step_phases.at[step->first_phase + i];
        if (phase->is_reduction)
            put_reduction(events, track, step, phase->span, reduction++);
        else
            put_input_wait(events, track, phase->span);
    }
}

void add_step_layer(struct timeline *timeline)
{
    uint32_t reductions = 0;
    array_each (device, &timeline->exporter->profile->devices) {
        if (!device->steps.count)
            continue;
        uint32_t *first_reduction = memory_zeroed(device->steps.count, sizeof *first_reduction);
        struct step_layer layer = {device, declare_hardware_process(timeline, device),
                                   first_reduction};
        array_each (step, &device->steps) {
            if (!is_declared(timeline, step_track(layer.pid, step)))
                declare_thread(timeline, step_track(layer.pid, step),
                               format_text("Step Trace(Model ID:%u)", step->model));
            first_reduction[array_index(&device->steps, step)] = reductions;
            reductions += count_reductions(device, step);
        }
        add_events(timeline, device->steps.count, put_step, &layer, sizeof layer);
    }
}
