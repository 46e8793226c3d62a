/* The program's own layer with its marks, their passages on the device, and its OS calls. */

#include "export/timeline/events.h"
#include "export/timeline/layers.h"

static void put_mark_flow(struct events *events, struct track_id track, instant time, uint64_t id,
                          bool is_end)
{
    put_flow(events, FLOW_MARK, mark_connection(true, id), (struct flow_point){track, time},
             is_end);
}

static void put_mark(struct events *events, const void *pid, size_t index)
{
    const struct mark *mark = &events->exporter->profile->marks.at[index];
    struct track_id track = {*(const uint32_t *)pid, mark->thread};
    open_named(events, mark->message, track, mark->span.start, span_duration(mark->span));
    arg_term(events, "event_type", MARK_TYPES, mark->type);
    if (mark->has_domain) {
        arg_text(events, "domain", mark->domain);
    } else {
        put_unsigned(begin_string(events, "Category"), mark->category);
        end_string(events);
        arg_integer(events, "Payload_type", mark->payload_type);
        arg_unsigned(events, "Payload_value", mark->payload);
        arg_integer(events, "Message_type", mark->message_type);
    }
    end_event(events);
    if (mark->has_domain)
        put_mark_flow(events, track, mark->span.start, mark->id, false);
}

static void put_passage(struct events *events, const void *context, size_t index)
{
    const struct device_layer *layer = context;
    const struct device_mark *passage = &layer->device->marks.at[index];
    struct track_id track = {layer->pid, passage->task.stream};
    open_named(events,
               passage->mark == NO_INDEX
                   ? TEXT_NA
                   : events->exporter->profile->marks.at[passage->mark].message,
               track, passage->span.start, span_duration(passage->span));
    arg_unsigned(events, "Physic Stream Id", passage->task.stream);
    arg_unsigned(events, "Task Id", passage->task.task);
    end_event(events);
    if (passage->mark != NO_INDEX)
        put_mark_flow(events, track, passage->span.start, passage->id, true);
}

void add_mark_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    if (profile->marks.count) {
        uint32_t pid = declare_process(timeline, profile->setup.program, SORT_PROGRAM, NULL);
        array_each (mark, &profile->marks)
            declare_numbered(timeline, (struct track_id){pid, mark->thread}, "Thread");
        add_events(timeline, profile->marks.count, put_mark, &pid, sizeof pid);
    }
}

void add_device_mark_layer(struct timeline *timeline)
{
    array_each (device, &timeline->exporter->profile->devices) {
        if (!device->marks.count)
            continue;
        struct device_layer layer = {device, declare_hardware_process(timeline, device)};
        array_each (passage, &device->marks)
            declare_numbered(timeline, (struct track_id){layer.pid, passage->task.stream},
                             "Stream");
        add_events(timeline, device->marks.count, put_passage, &layer, sizeof layer);
    }
}

static void put_os_call(struct events *events, const void *pid, size_t index)
{
    const struct os_call *call = &events->exporter->profile->os_calls.at[index];
    open_named(events, call->name, (struct track_id){*(const uint32_t *)pid, call->thread},
               call->span.start, span_duration(call->span));
    end_event(events);
}

void add_os_call_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    if (!profile->os_calls.count)
        return;
    uint32_t pid = declare_process(timeline, "OS Runtime API", SORT_OS_CALLS, NULL);
    array_each (call, &profile->os_calls)
        if (!is_declared(timeline, (struct track_id){pid, call->thread}))
            name_thread(timeline, (struct track_id){pid, call->thread},
                        format_text("Thread %u", call->thread));
    add_events(timeline, profile->os_calls.count, put_os_call, &pid, sizeof pid);
}
