/* The layers of a timeline that was itself the input. Its events are copied and not drawn anew, so
 * that none of its layers or arguments is lost, whether or not the profile has a place for it. */
#include "analyze/intervals.h"
#include "base/sort.h"
#include "export/timeline/events.h"
#include "export/timeline/layers.h"
#include "io/timeline_event.h"

struct copied_event {
    struct track_id track;
    instant start;
    picoseconds duration;
    uint32_t name, members, args; /* JSON, among the pieces */
    uint32_t flow;                /* the number of its category and id, or NO_INDEX */
    uint8_t kind;                 /* of the flow; FLOW_KINDS if it is none of ours */
    char phase;
    bool is_work; /* a task or a transfer */
    bool is_kept;
};

struct copied_process {
    const char *name, *label;
    int64_t sort_index;
    uint32_t pid;
    bool is_on_device;
};

struct copying {
    struct timeline *timeline;
    enum copy_purpose purpose;
    struct interner pieces, flows, names;
    struct buffer text;
    ARRAY(struct copied_event) events;
    ARRAY(struct copied_process) processes;
    ARRAY(struct declaration) threads;
    struct map process_of_pid, process_of_copy, thread_of_track;
};

// NOLINTNEXTLINE(misc-no-recursion): stream_json limits the depth
static void put_node(struct buffer *out, const struct node *node, bool has_key)
{
    if (has_key) {
        put_json_string(out, node->key);
        put_char(out, ':');
    }
    if (node->kind == NODE_SCALAR) {
        if (node->scalar == SCALAR_STRING)
            put_json_string(out, node->text);
        else if (node->scalar == SCALAR_BOOLEAN)
            put_text(out, *node->text == '1' ? "true" : "false");
        else
            put_text(out, node->scalar == SCALAR_NULL ? "null" : node->text);
        return;
    }
    put_char(out, node->kind == NODE_OBJECT ? '{' : '[');
    node_each (child, node) {
        put_node(out, child, node->kind == NODE_OBJECT);
        put_text(out, child->next ? "," : "");
    }
    put_char(out, node->kind == NODE_OBJECT ? '}' : ']');
}

static uint32_t keep_piece(struct copying *copying)
{
    uint32_t piece = intern(&copying->pieces, copying->text.at, copying->text.size);
    copying->text.size = 0;
    return piece;
}

/* A pid that does not fit in 32 bits, as some of early 2024, gets a new one. */
static struct copied_process *process_for(struct copying *copying, int64_t pid)
{
    uint32_t count = copying->processes.count;
    struct copied_process *process =
        map_element(&copying->process_of_pid, (uint64_t)pid, &copying->processes,
                    (struct copied_process){
                        .pid = pid >= 0 && pid <= UINT32_MAX ? (uint32_t)pid : UINT32_MAX - count,
                        .label = ""});
    if (copying->processes.count > count)
        map_put(&copying->process_of_copy, process->pid, count);
    return process;
}

static void copy_metadata(struct copying *copying, const struct timeline_event *event)
{
    struct copied_process *process = process_for(copying, event->pid);
    struct track_id track = {process->pid, event->tid};
    const char *name = interned_text(&copying->names, member_text(event->args, "name"));
    int64_t index = (int64_t)whole_or(member_text(event->args, "sort_index"), 0);
    if (same_text(event->name, "process_name")) {
        process->name = name;
    } else if (same_text(event->name, "process_labels")) {
        process->label = interned_text(&copying->names, member_text(event->args, "labels"));
    } else if (same_text(event->name, "process_sort_index")) {
        process->sort_index = index;
    } else if (starts_with(event->name, "thread_")) {
        struct declaration *thread =
            map_element(&copying->thread_of_track, track_key(track), &copying->threads,
                        (struct declaration){track, .name = ""});
        if (same_text(event->name, "thread_name"))
            thread->name = name;
        else
            *thread =
                (struct declaration){track, thread->name, .sort_index = index, .is_sorted = true};
    }
}

/* Those that an event's place does not already say. */
static uint32_t copy_members(struct copying *copying, const struct node *node)
{
    node_each (part, node) {
        if (!any_word(same_text, part->key, "name", "pid", "tid", "ts", "dur", "ph", "args")) {
            put_char(&copying->text, ',');
            put_node(&copying->text, part, true);
        }
    }
    return keep_piece(copying);
}

static void copy_event(void *context, const struct node *node)
{
    struct copying *copying = context;
    struct timeline_event event;
    if (!read_timeline_event(node, &event))
        return;
    if (event.phase == 'M')
        copy_metadata(copying, &event);
    if (event.phase < 'A' || event.phase == 'M' || event.phase == '\\' ||
        event.start == NO_INSTANT || event.duration == NO_INSTANT)
        return;
    struct copied_event copy = {.track = {process_for(copying, event.pid)->pid, event.tid},
                                .start = event.start,
                                .duration = event.duration,
                                .flow = NO_INDEX,
                                .kind = (uint8_t)flow_kind_of(event.category),
                                .phase = event.phase,
                                .is_work = member(event.args, "Task Type") ||
                                           member(event.args, "transport type"),
                                .is_kept = true};
    put_json_content(&copying->text, event.name);
    copy.name = keep_piece(copying);
    copy.members = copy_members(copying, node);
    node_each (argument, event.args) {
        put_node(&copying->text, argument, true);
        put_char(&copying->text, ',');
    }
    copy.args = keep_piece(copying);
    if (strchr("stf", event.phase)) {
        put_format(&copying->text, "%s %s", event.category, event.id);
        copy.flow = intern(&copying->flows, copying->text.at, copying->text.size);
        copying->text.size = 0;
    }
    array_push(&copying->events, copy);
}

static const struct copied_process *process_at(const struct copying *copying, struct track_id track)
{
    return &copying->processes.at[map_get(&copying->process_of_copy, track.pid)];
}

static bool is_left_out(const struct copying *copying, const struct copied_process *process)
{
    const char *name = process->name ? process->name : "";
    bool is_frameworks = starts_with(name, "Python") || same_text(name, "MindSpore");
    return is_hidden_layer(copying->timeline->exporter,
                           same_text(name, "HCCL") ? "Communication" : name) ||
           (is_frameworks && copying->purpose == COPY_OF_CAPTURE);
}

static void declare_copies(struct copying *copying)
{
    struct timeline *timeline = copying->timeline;
    const struct profile *profile = timeline->exporter->profile;
    array_each (layer, &profile->provenance.device_layers) {
        struct copied_process *process = process_for(copying, layer->pid);
        process->is_on_device = true;
        array_each (device, &profile->devices)
            if (device->clock_offset && (layer->device < 0 || layer->device == device->setup->id))
                map_put(&timeline->device_of_pid, process->pid,
                        array_index(&profile->devices, device));
    }
    array_each (process, &copying->processes)
        if (process->name && !is_left_out(copying, process))
            declare_pid(timeline, process->pid, process->name, (unsigned)process->sort_index,
                        process->label);
    array_each (thread, &copying->threads) {
        if (is_left_out(copying, process_at(copying, thread->track)))
            continue;
        if (thread->is_sorted)
            place_thread(timeline, thread->track, thread->name, thread->sort_index);
        else
            name_thread(timeline, thread->track, thread->name);
    }
}

/* The instants at which something starts that the profile's window has kept. */
static void list_kept_starts(const struct profile *profile, struct map *host, struct map *devices)
{
    const struct framework *framework = &profile->framework;
    const range_list *lists[] = {&framework->operators, &framework->dequeues};
    array_each (call, &profile->calls)
        if (!(call->flags & CALL_HIDDEN))
            map_put(host, (uint64_t)call->start, 0);
    array_each (mark, &profile->marks)
        map_put(host, (uint64_t)mark->span.start, 0);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_each (range, lists[i])
            if (!range->hidden)
                map_put(host, (uint64_t)range->span.start, 0);
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks)
            map_put(devices, (uint64_t)task->start, 0);
        array_each (collective, &device->collectives)
            map_put(devices, (uint64_t)collective->span.start, 0);
    }
}

static void cut_copies(struct copying *copying)
{
    const struct profile *profile = copying->timeline->exporter->profile;
    const struct window *window = &profile->window;
    struct map host = {0}, devices = {0};
    list_kept_starts(profile, &host, &devices);
    array_each (event, &copying->events) {
        const struct copied_process *process = process_at(copying, event->track);
        struct interval span = {event->start, event->start + to_nanoseconds(event->duration)};
        bool on_host = set_place(&window->host, span.start) != NO_INDEX;
        bool on_device = set_place(&window->device, span.start) != NO_INDEX;
        if (event->flow != NO_INDEX || !event->is_kept)
            continue;
        if (event->phase == 'C')
            event->is_kept = on_host || on_device;
        else if (!process->is_on_device)
            event->is_kept = on_host || set_meets(&window->host, span) ||
                             map_get(&host, (uint64_t)span.start) != NO_INDEX;
        else if (event->is_work || same_text(process->name ? process->name : "", "HCCL") ||
                 same_text(process->name ? process->name : "", "Communication"))
            event->is_kept = map_get(&devices, (uint64_t)span.start) != NO_INDEX;
        else
            event->is_kept = on_device;
    }
    map_release(&host);
    map_release(&devices);
}

/* A kept slice, with the furthest end of those on its track that start no later. */
struct reach {
    uint64_t track;
    struct interval span;
};

DEFINE_ORDER(reach_before, struct reach,
             a->track != b->track ? a->track < b->track : a->span.start < b->span.start)

/* An arrow stays if each of its ends lies on a slice that does. One that starts on a track without
 * slices, as at level 0, goes by its other end. */
static void cut_flows(struct copying *copying)
{
    ARRAY(struct reach) slices = {0};
    struct map drawn_tracks = {0};
    uint8_t *ends = memory_zeroed(copying->flows.entries.count, 1);
    enum { STARTS = 1, ENDS = 2 };
    array_each (event, &copying->events) {
        if (event->flow != NO_INDEX)
            continue;
        map_put(&drawn_tracks, track_key(event->track), 0);
        if (event->is_kept)
            array_push(&slices, (struct reach){track_key(event->track),
                                               {event->start,
                                                event->start + to_nanoseconds(event->duration)}});
    }
    array_sort(&slices, reach_before);
    for (uint32_t i = 1; i < slices.count; i++)
        if (slices.at[i].track == slices.at[i - 1].track)
            slices.at[i].span.end = MAX(slices.at[i].span.end, slices.at[i - 1].span.end);
    array_each (event, &copying->events) {
        if (event->flow == NO_INDEX || !event->is_kept)
            continue;
        const struct reach key = {track_key(event->track), {event->start, 0}};
        size_t rank = array_rank(&slices, &key, reach_before);
        const struct reach *slice = rank && slices.at ? &slices.at[rank - 1] : NULL;
        event->is_kept = map_get(&drawn_tracks, key.track) == NO_INDEX ||
                         (slice && slice->track == key.track &&
                          (slice->span.start == event->start || slice->span.end > event->start));
        ends[event->flow] |= !event->is_kept ? 0 : event->phase == 's' ? STARTS : ENDS;
    }
    array_each (event, &copying->events)
        event->is_kept &= event->flow == NO_INDEX || ends[event->flow] == (STARTS | ENDS);
    array_release(&slices);
    map_release(&drawn_tracks);
    memory_release(ends);
}

static void put_copy(struct events *events, const void *context, size_t index)
{
    const struct copying *copying = context;
    const struct copied_event *event = &copying->events.at[index];
    if (!event->is_kept)
        return;
    if (event->flow != NO_INDEX && copying->purpose == COPY_FOR_PERFETTO) {
        if (event->kind != FLOW_KINDS && event->phase != 't')
            put_flow(events, event->kind, event->flow,
                     (struct flow_point){event->track, event->start}, event->phase == 'f');
        return;
    }
    const char *members = interned(&copying->pieces, event->members);
    put_text(begin_event(events), interned(&copying->pieces, event->name));
    if (event->phase == 'X')
        open_slice_with(events, event->track, event->start, event->duration, members);
    else
        open_event(events, event->track, event->start, event->phase, members);
    put_text(events->out, interned(&copying->pieces, event->args));
    end_event(events);
}

void add_copied_layers(struct timeline *timeline, enum copy_purpose purpose)
{
    const struct profile *profile = timeline->exporter->profile;
    struct copying copying = {.timeline = timeline, .purpose = purpose};
    bool is_cut = profile->window.text;
    array_each (path, &profile->provenance.timelines)
        stream_timeline_events(*path, copy_event, &copying); /* its damage has been told */
    declare_copies(&copying);
    bool *is_out = memory_zeroed(copying.processes.count, sizeof *is_out);
    array_each (process, &copying.processes)
        is_cut |= is_out[array_index(&copying.processes, process)] = is_left_out(&copying, process);
    array_each (event, &copying.events)
        event->is_kept =
            !is_out[array_index(&copying.processes, process_at(&copying, event->track))];
    if (profile->window.text)
        cut_copies(&copying);
    if (is_cut)
        cut_flows(&copying);
    add_events(timeline, copying.events.count, put_copy, &copying, sizeof copying);
}
