/* The framework's layers: operators, the task queue, Python calls and garbage collections. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

static const struct framework *framework_of(const struct events *events)
{
    return &events->exporter->profile->framework;
}

static struct flow_point start_of(const struct range *range)
{
    return (struct flow_point){{range->pid, range->thread}, range->span.start};
}

static void open_range(struct events *events, const struct range *range, const char *prefix,
                       const char *category)
{
    put_text(begin_event(events), prefix);
    put_name(events, label_of(framework_of(events), range)->name);
    if (range->span.end == range->span.start && framework_of(events)->kind == FRAMEWORK_MINDSPORE)
        open_event(events, start_of(range).track, range->span.start, 'i', ",\"s\":\"t\"");
    else
        open_slice(events, start_of(range).track, range->span.start, span_duration(range->span),
                   category);
}

EVENT_INLINE void arg_if_recorded(struct events *events, const char *key, text_id text)
{
    if (text != TEXT_EMPTY)
        arg_text(events, key, text);
}

static void put_operator(struct events *events, const void *unused, size_t index)
{
    const struct framework *framework = framework_of(events);
    const struct range *range = &framework->operators.at[index];
    const struct label *label = label_of(framework, range);
    (void)unused;
    if (range->hidden)
        return;
    open_range(events, range, "", label->is_python ? "python_function" : "cpu_op");
    if (framework->kind == FRAMEWORK_TORCH) {
        arg_integer(events, "Sequence number", (int64_t)range->number);
        arg_unsigned(events, "Fwd thread id", range->forward_thread);
    }
    arg_if_recorded(events, "Input Dims", label->shapes);
    arg_if_recorded(events, "Input type", label->types);
    arg_if_recorded(events, "Call stack", label->stack);
    arg_if_recorded(events, "Module Hierarchy", label->modules);
    arg_if_recorded(events, "flops", label->flops);
    arg_if_recorded(events, "custom_info", label->custom_info);
    end_event(events);
}

static void put_queue_range(struct events *events, const void *is_dequeue, size_t index)
{
    bool pops = *(const bool *)is_dequeue;
    const struct framework *framework = framework_of(events);
    const struct range *range = &(pops ? &framework->dequeues : &framework->enqueues)->at[index];
    if (range->hidden)
        return;
    open_range(events, range, pops ? "Dequeue@" : "Enqueue@", pops ? "dequeue" : "enqueue");
    arg_unsigned(events, "correlation_id", range->number);
    end_event(events);
    put_flow(events, FLOW_QUEUE, range->number, start_of(range), pops);
}

static void put_python_call(struct events *events, const void *unused, size_t index)
{
    const struct range *call = &framework_of(events)->python_calls.at[index];
    (void)unused;
    if (call->hidden)
        return;
    open_range(events, call, "", "python_function");
    arg_unsigned(events, "Python id", call->number);
    arg_unsigned(events, "Python parent id", call->link);
    const struct label *label = label_of(framework_of(events), call);
    if (label->is_module)
        arg_unsigned(events, "Python module id", label->instance);
    end_event(events);
}

static void put_collection(struct events *events, const void *pid, size_t index)
{
    const struct range *collection = &framework_of(events)->collections.at[index];
    if (collection->hidden)
        return;
    put_text(begin_event(events), "GC");
    open_slice(events, (struct track_id){*(const uint32_t *)pid, collection->thread},
               collection->span.start, span_duration(collection->span), "GC");
    end_event(events);
}

/* An arrow between two host ranges, which may be on one thread until both are known. */
struct arrow {
    const struct range *from, *to;
};

struct arrows {
    enum flow_kind kind;
    ARRAY(struct arrow) list;
};

static void put_arrow(struct events *events, const void *context, size_t index)
{
    const struct arrows *arrows = context;
    struct arrow arrow = arrows->list.at[index];
    if (!arrow.from || !arrow.to || arrow.from->hidden || arrow.to->hidden ||
        (arrows->kind == FLOW_BACKWARD && arrow.from->thread == arrow.to->thread))
        return;
    put_flow(events, arrows->kind, arrow.to->number, start_of(arrow.from), false);
    put_flow(events, arrows->kind, arrow.to->number, start_of(arrow.to), true);
}

/* torch: from the last forward operator with a sequence number to the last backward one.
 * MindSpore: from a flow's source to the last operator that carries its number. */
static void add_arrows(struct timeline *timeline, const struct framework *framework)
{
    bool is_torch = framework->kind == FRAMEWORK_TORCH;
    struct arrows arrows = {.kind = is_torch ? FLOW_BACKWARD : FLOW_BETWEEN_THREADS};
    struct map by_number = {0};
    array_each (range, &framework->operators) {
        if (range->number == NO_FLOW)
            continue;
        struct arrow *arrow =
            map_element(&by_number, range->number, &arrows.list, (struct arrow){0});
        *(is_torch && !range->forward_thread ? &arrow->from : &arrow->to) = range;
    }
    for (uint32_t i = 0; !is_torch && i < framework->enqueues.count; i++) {
        uint32_t arrow = map_get(&by_number, framework->enqueues.at[i].number);
        if (arrow != NO_INDEX)
            arrows.list.at[arrow].from = &framework->enqueues.at[i];
    }
    map_release(&by_number);
    add_events(timeline, arrows.list.count, put_arrow, &arrows, sizeof arrows);
}

struct launches {
    const struct device *device;
    launched_list list;
    uint32_t pid;
    const struct track_id *collective_tracks;
    uint64_t first_flow;
};

static void put_launch_flow(struct events *events, const void *context, size_t index)
{
    const struct launches *launches = context;
    const struct framework *framework = framework_of(events);
    const struct launched *work = &launches->list.at[index];
    uint32_t owner = operator_of_call(framework, work->call);
    if (owner == NO_INDEX)
        return;
    enum flow_kind kind = framework->kind == FRAMEWORK_TORCH ? FLOW_TORCH : FLOW_MINDSPORE;
    struct track_id track = work->is_collective
                                ? launches->collective_tracks[work->index]
                                : stream_lane(events->exporter->profile, launches->pid,
                                              launches->device->tasks.at[work->index].id);
    uint64_t id = launches->first_flow + index;
    put_flow(events, kind, id, start_of(&framework->operators.at[owner]), false);
    put_flow(events, kind, id, (struct flow_point){track, work->span.start}, true);
}

static void add_launch_flows(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    array_each (device, &profile->devices) {
        struct launches launches = {device, .list = list_launched(profile, device)};
        if (!launches.list.count)
            continue;
        launches.pid = declare_hardware_process(timeline, device);
        launches.first_flow = reserve_flows(timeline, launches.list.count);
        launches.collective_tracks =
            timeline->collective_tracks[array_index(&profile->devices, device)];
        add_events(timeline, launches.list.count, put_launch_flow, &launches, sizeof launches);
    }
}

/* The queue's thread comes last. */
static void declare_threads(struct timeline *timeline, const range_list *ranges, bool is_queue)
{
    bool is_torch = timeline->exporter->profile->framework.kind == FRAMEWORK_TORCH;
    array_each (range, ranges) {
        struct track_id track = start_of(range).track;
        if (range->hidden || is_declared(timeline, track))
            continue;
        declare_pid(timeline, range->pid, is_torch ? "Python" : "MindSpore", 0, "CPU");
        place_thread(timeline, track, format_text("Thread %u", range->thread),
                     is_queue ? INT32_MAX : range->thread);
    }
}

static void add_collections(struct timeline *timeline, const range_list *collections)
{
    if (!collections->count)
        return;
    uint32_t pid = collections->at[0].pid << 10 | SORT_COLLECTIONS << 5;
    declare_pid(timeline, pid, "Python GC", SORT_COLLECTIONS, "CPU");
    array_each (collection, collections)
        declare_numbered(timeline, (struct track_id){pid, collection->thread}, "Thread");
    add_events(timeline, collections->count, put_collection, &pid, sizeof pid);
}

void add_framework_layers(struct timeline *timeline)
{
    const struct framework *framework = &timeline->exporter->profile->framework;
    declare_threads(timeline, &framework->operators, false);
    declare_threads(timeline, &framework->enqueues, false);
    declare_threads(timeline, &framework->python_calls, false);
    declare_threads(timeline, &framework->dequeues, true);
    add_events(timeline, framework->operators.count, put_operator, "", 0);
    if (framework->kind == FRAMEWORK_TORCH) {
        add_events(timeline, framework->enqueues.count, put_queue_range, &(bool){false},
                   sizeof(bool));
        add_events(timeline, framework->dequeues.count, put_queue_range, &(bool){true},
                   sizeof(bool));
    }
    add_events(timeline, framework->python_calls.count, put_python_call, "", 0);
    add_collections(timeline, &framework->collections);
    add_arrows(timeline, framework);
    if (framework->operator_of_call)
        add_launch_flows(timeline);
}
