#include "export/timeline/events.h"

struct flow_style {
    const char *name, *category;
    bool is_vendors; /* its name ends with the id, which is text, and only its end is bound */
};

static const struct flow_style FLOW_STYLES[FLOW_KINDS] = {
    [FLOW_LAUNCH] = {"HostToDevice", "HostToDevice", true},
    [FLOW_MARK] = {"MsTx_", "MsTx", true},
    [FLOW_TORCH] = {"torch_to_npu", "async_npu", false},
    [FLOW_MINDSPORE] = {"mindspore_to_npu", "async_npu", false},
    [FLOW_QUEUE] = {"enqueue_to_dequeue", "async_task_queue", false},
    [FLOW_BACKWARD] = {"fwdbwd", "fwdbwd", false},
    [FLOW_BETWEEN_THREADS] = {"mindspore_to_self", "async_mindspore", false},
};

enum flow_kind flow_kind_of(const char *category)
{
    enum flow_kind kind = 0;
    while (kind < FLOW_KINDS && !same_text(FLOW_STYLES[kind].category, category))
        kind++;
    return kind;
}

static inline void put_track(struct events *events, struct track_id track)
{
    struct buffer *out = events->out;
    size_t start = out->size;
    char *to = buffer_room(out, sizeof events->last.text);
    if (events->last.size && track.pid == events->last.track.pid &&
        track.tid == events->last.track.tid) {
        memcpy(to, events->last.text, sizeof events->last.text);
        out->size += events->last.size;
        return;
    }
    put_text(out, "\",\"pid\":");
    put_unsigned(out, track.pid);
    put_text(out, ",\"tid\":");
    put_signed(out, track.tid);
    events->last.track = track;
    events->last.size = out->size - start;
    memcpy(events->last.text, out->at + start, sizeof events->last.text);
}

/* Perfetto gets every process on the host's clock. */
static instant on_host_clock(const struct events *events, struct flow_point point)
{
    uint32_t device = map_get(events->survey->device_of_pid, point.track.pid);
    return point.time +
           (device == NO_INDEX ? 0 : events->exporter->profile->devices.at[device].clock_offset);
}

/* Ends the name. The vendor's time is text, because a double cannot hold it. */
static inline void put_place(struct events *events, struct track_id track, struct interval span)
{
    struct buffer *out = events->out;
    struct survey *survey = events->survey;
    if (survey && survey->collecting) {
        survey_span(survey, track, span);
    } else if (survey && survey->for_perfetto) {
        put_track(events, perfetto_track(survey, track, span));
        put_text(out, ",\"ts\":");
        put_thousandths(out, on_host_clock(events, (struct flow_point){track, span.start}) -
                                 survey->base);
    } else {
        put_track(events, track);
        put_text(out, ",\"ts\":\"");
        put_thousandths(out, span.start);
        put_char(out, '"');
    }
}

EVENT_INLINE void put_extent(struct events *events, struct track_id track, instant start,
                             picoseconds duration)
{
    struct buffer *out = events->out;
    put_place(events, track, (struct interval){start, start + to_nanoseconds(duration)});
    put_text(out, ",\"dur\":");
    /* Perfetto takes a negative duration to mean that the slice never ends. */
    put_thousandths(out, to_nanoseconds(events->survey ? MAX(duration, 0) : duration));
}

void open_slice_with(struct events *events, struct track_id track, instant start,
                     picoseconds duration, const char *members)
{
    put_extent(events, track, start, duration);
    put_text(events->out, members);
    put_text(events->out, ",\"ph\":\"X\",\"args\":{");
}

void open_slice(struct events *events, struct track_id track, instant start, picoseconds duration,
                const char *category)
{
    struct buffer *out = events->out;
    put_extent(events, track, start, duration);
    if (category) {
        put_text(out, ",\"cat\":");
        put_json_string(out, category);
    }
    put_text(out, ",\"ph\":\"X\",\"args\":{");
}

void open_event(struct events *events, struct track_id track, instant time, char phase,
                const char *members)
{
    put_place(events, track, (struct interval){time, time});
    put_text(events->out, members);
    put_text(events->out, ",\"ph\":\"");
    put_char(events->out, phase);
    put_text(events->out, "\",\"args\":{");
}

void open_counter(struct events *events, struct track_id track, instant time)
{
    open_event(events, track, time, 'C', "");
}

EVENT_INLINE void write_flow(struct events *events, struct flow_style style, uint64_t id,
                             struct flow_point point, bool is_end)
{
    struct buffer *out = events->out;
    put_text(begin_event(events), style.name);
    if (style.is_vendors)
        put_unsigned(out, id);
    put_place(events, point.track, (struct interval){point.time, NO_INSTANT});
    put_text(out, ",\"cat\":\"");
    put_text(out, style.category);
    put_text(out, style.is_vendors ? "\",\"id\":\"" : "\",\"id\":");
    put_unsigned(out, id);
    put_text(out, style.is_vendors ? "\",\"ph\":" : ",\"ph\":");
    put_text(out, is_end             ? "\"f\",\"bp\":\"e\"}"
                  : style.is_vendors ? "\"s\"}"
                                     : "\"s\",\"bp\":\"e\"}");
}

void put_flow(struct events *events, enum flow_kind kind, uint64_t id, struct flow_point point,
              bool is_end)
{
    struct survey *survey = events->survey;
    if (survey && survey->collecting)
        survey_flow(survey, (struct surveyed_flow){kind, id, point}, is_end);
    else if (survey && (survey->for_perfetto || !flow_is_whole(survey, kind, id)))
        return;
    else if (kind == FLOW_LAUNCH) /* by far the most; this makes its texts constants */
        write_flow(events, FLOW_STYLES[FLOW_LAUNCH], id, point, is_end);
    else
        write_flow(events, FLOW_STYLES[kind], id, point, is_end);
}

static bool runs_backward(const struct events *events, const struct surveyed_flow *start,
                          const struct surveyed_flow *end)
{
    return on_host_clock(events, start->point) > on_host_clock(events, end->point);
}

uint32_t count_backward_flows(const struct timeline *timeline)
{
    const struct events events = {.exporter = timeline->exporter, .survey = timeline->survey};
    uint32_t count = 0;
    array_each (end, &timeline->survey->ends) {
        const struct surveyed_flow *start = flow_start(timeline->survey, end->kind, end->id);
        count += start && runs_backward(&events, start, end);
    }
    return count;
}

/* In Perfetto a flow has one end, and cannot run backwards. */
void put_perfetto_flow(struct events *events, const void *unused, size_t index)
{
    const struct surveyed_flow *end = &events->survey->ends.at[index];
    const struct surveyed_flow *start = flow_start(events->survey, end->kind, end->id);
    struct flow_style style = FLOW_STYLES[end->kind];
    (void)unused;
    if (!start || runs_backward(events, start, end))
        return;
    style =
        (struct flow_style){style.is_vendors ? style.category : style.name, style.category, false};
    write_flow(events, style, index + 1, start->point, false);
    write_flow(events, style, index + 1, end->point, true);
}
