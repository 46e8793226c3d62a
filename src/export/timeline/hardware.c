/* The Ascend Hardware layer: tasks on their streams. */
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

struct hardware_layer {
    const struct device *device;
    uint32_t pid, host_pid;
    uint64_t first_flow; /* where each task has a flow of its own */
};

struct track_id stream_lane(const struct profile *profile, uint32_t pid, struct task_id id)
{
    uint32_t logical = map_get(&profile->engine.logical_streams, id.stream);
    return (struct track_id){pid, logical == NO_INDEX ? id.stream : logical};
}

static void put_copy_args(struct events *events, const struct task *task)
{
    const struct copy *copy = copy_of(events->exporter->profile, task->launch);
    if (!copy)
        return;
    arg_unsigned(events, "size(B)", copy->bytes);
    arg_real(events, "bandwidth(GB/s)",
             task->duration ? (double)copy->bytes * PS_PER_NS / (double)task->duration : 0);
    arg_term(events, "operation", COPY_DIRECTIONS, copy->direction);
}

static void put_launch_flow(struct events *events, const struct hardware_layer *layer,
                            const struct task *task, const struct launch *launch)
{
    const struct profile *profile = events->exporter->profile;
    struct track_id track = stream_lane(profile, layer->pid, task->id);
    const struct call *call = launch->call == NO_INDEX ? NULL : &profile->calls.at[launch->call];
    if (launch->kernel != NO_INDEX && events->exporter->dialect.flow_per_task) {
        uint64_t id = layer->first_flow + array_index(&layer->device->tasks, task);
        if (!call)
            return;
        put_flow_start(events, (struct track_id){layer->host_pid, site_of(profile, call)->thread},
                       launch->time, id);
        put_flow_end(events, track, task->start, id);
    } else if (ends_flow(profile, launch)) {
        put_flow_end(events, track, task->start,
                     call ? (uint64_t)call_number(profile, launch->call) : NO_INDEX);
    }
}

static void put_task(struct events *events, const void *context, size_t index)
{
    const struct hardware_layer *layer = context;
    const struct profile *profile = events->exporter->profile;
    const struct task *task = &layer->device->tasks.at[index];
    const struct launch *launch = launch_of(profile, task);
    if (launch->flags & LAUNCH_HAS_CONTEXTS)
        return;
    open_named(events, task_name(profile, task), stream_lane(profile, layer->pid, task->id),
               task->start, task->duration);
    arg_unsigned(events, "Model Id", kind_of_launch(profile, launch)->model);
    arg_text(events, "Task Type",
             launch->flags & LAUNCH_COPY && events->exporter->dialect.copies_have_device_type
                 ? device_type_of(profile, task)
                 : task_class(profile, task));
    arg_unsigned(events, "Physic Stream Id", task->id.stream);
    arg_unsigned(events, "Task Id", task->id.task);
    arg_unsigned(events, "Batch Id", task->batch);
    arg_unsigned(events, "Subtask Id", context_number(task->id));
    arg_connection(events, launch->call);
    if (launch->flags & LAUNCH_COPY)
        put_copy_args(events, task);
    if (launch->flags & LAUNCH_SIMT && launch->kernel != NO_INDEX) {
        arg_text(events, "Grid Dim", kernel_of(profile, launch)->grid);
        arg_text(events, "Block Dim", kernel_of(profile, launch)->block);
    }
    end_event(events);
    put_launch_flow(events, layer, task, launch);
}

static void put_turn_phase(struct events *events, const void *context, size_t index)
{
    const struct hardware_layer *layer = context;
    const struct turn_phase *phase = &layer->device->turn_phases.at[index];
    open_named(events, phase->name, stream_lane(events->exporter->profile, layer->pid, phase->id),
               phase->start, phase->duration);
    arg_unsigned(events, "Physic Stream Id", phase->id.stream);
    arg_unsigned(events, "Task Id", phase->id.task);
    end_event(events);
}

uint32_t declare_hardware_process(struct timeline *timeline, const struct device *device)
{
    return declare_process(timeline, "Ascend Hardware", SORT_HARDWARE, device->setup);
}

void add_hardware_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    struct hardware_layer layer = {0};
    if (profile->calls.count)
        layer.host_pid = declare_call_process(timeline);
    array_each (device, &profile->devices) {
        if (!device->tasks.count && !device->turn_phases.count)
            continue;
        layer.device = device;
        layer.first_flow = reserve_flows(timeline, device->tasks.count);
        layer.pid = declare_hardware_process(timeline, device);
        array_each (task, &device->tasks)
            declare_numbered(timeline, stream_lane(profile, layer.pid, task->id), "Stream");
        array_each (phase, &device->turn_phases)
            declare_numbered(timeline, stream_lane(profile, layer.pid, phase->id), "Stream");
        add_events(timeline, device->tasks.count, put_task, &layer, sizeof layer);
        add_events(timeline, device->turn_phases.count, put_turn_phase, &layer, sizeof layer);
    }
}
