/* The 950's layers: CCU, DPU, Fusion Task, Block Detail and Biu Perf. */
#include "export/sampled/forms.h"
#include "export/timeline/events.h"
#include "export/timeline/layers.h"
#include "export/unit_details.h"

enum { SORT_DPU = 8, SORT_CCU = 30, SORT_PIPES = 32, SORT_BLOCKS = 34, SORT_FUSED, SORT_SPARE };

static void open_span(struct events *events, struct track_id track, struct interval span)
{
    open_slice(events, track, span.start, span_duration(span), NULL);
}

static void put_mission(struct events *events, const void *context, size_t index)
{
    const struct device_layer *layer = context;
    const struct ccu_mission *mission = &layer->device->units.missions.at[index];
    begin_event(events);
    put_text(events->out, mission_name(mission));
    open_span(events, (struct track_id){layer->pid, 0}, mission_span(mission));
    put_mission_details((struct detail_writer){events->out, false}, events->exporter->profile,
                        mission);
    end_event(events);
}

void add_ccu_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    unsigned place = SORT_CCU;
    array_each (series, &profile->series) /* the place is part of the pid */
        place = output_of(series)->layer.sort_index == SORT_CCU ? SORT_SPARE : place;
    array_each (device, &profile->devices) {
        if (!device->units.missions.count)
            continue;
        struct device_layer layer = {device,
                                     declare_process(timeline, "CCU", place, device->setup)};
        declare_thread(timeline, (struct track_id){layer.pid, 0}, "Communication");
        add_events(timeline, device->units.missions.count, put_mission, &layer, sizeof layer);
    }
}

static struct track_id dpu_lane(const struct profile *profile, const struct dpu_task *task)
{
    return (struct track_id){layer_pid(profile->setup.pid, SORT_DPU, task->dpu), task->id.stream};
}

static void put_dpu_task(struct events *events, const void *context, size_t index)
{
    const struct profile *profile = events->exporter->profile;
    const struct dpu_task *task = &profile->dpu_tasks.at[index];
    (void)context;
    begin_event(events);
    put_name(events, task->name);
    open_span(events, dpu_lane(profile, task), task->span);
    put_dpu_details((struct detail_writer){events->out, false}, profile, task);
    end_event(events);
}

void add_dpu_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    array_each (task, &profile->dpu_tasks) {
        struct track_id lane = dpu_lane(profile, task);
        if (is_declared(timeline, lane))
            continue;
        declare_pid(timeline, lane.pid, "CANN", SORT_DPU, format_text("DPU %u", task->dpu));
        declare_numbered(timeline, lane, "Stream");
    }
    if (profile->dpu_tasks.count)
        add_events(timeline, profile->dpu_tasks.count, put_dpu_task, "", 0);
}

static void put_fused_part(struct events *events, const void *context, size_t index)
{
    static const char *const UNITS[FUSED_UNITS] = {"UNKNOWN", "CPU", "AICPU",
                                                   "AICORE",  "CCU", "CCU"};
    const struct device_layer *layer = context;
    const struct fused_part *part = &layer->device->units.fused_parts.at[index];
    begin_event(events);
    put_text(events->out, "Fusion ");
    put_text(events->out, UNITS[part->unit]);
    open_span(events, (struct track_id){layer->pid, 0}, part->span);
    arg_unsigned(events, "Task Id", part->task);
    arg_unsigned(events, "Acc Id", part->accelerator);
    arg_term(events, "Task Type", WIDE_ENTRY_TYPES, part->entry_type);
    arg_string(events, "Fusion Task Type", UNITS[part->unit]);
    if (part->unit >= FUSED_CCU_0) {
        arg_unsigned(events, "Mission Id", part->mission);
        arg_unsigned(events, "Ccu Die Id", part->unit == FUSED_CCU_1);
    }
    end_event(events);
}

void add_fused_layer(struct timeline *timeline)
{
    array_each (device, &timeline->exporter->profile->devices) {
        if (!device->units.fused_parts.count)
            continue;
        struct device_layer layer = {
            device, declare_process(timeline, "Fusion Task", SORT_FUSED, device->setup)};
        declare_thread(timeline, (struct track_id){layer.pid, 0}, "Fusion Task");
        add_events(timeline, device->units.fused_parts.count, put_fused_part, &layer, sizeof layer);
    }
}

static struct track_id block_lane(uint32_t pid, const struct block_run *block)
{
    return (struct track_id){pid, 1 + 2 * block->core_kind + block->is_last};
}

static void put_block(struct events *events, const void *context, size_t index)
{
    const struct device_layer *layer = context;
    const struct profile *profile = events->exporter->profile;
    const struct block_run *block = &layer->device->units.blocks.at[index];
    const struct task *task = &layer->device->tasks.at[block->task];
    begin_event(events);
    put_format(events->out, "Stream %u ", task->id.stream);
    put_name(events, task_name(profile, task));
    open_span(events, block_lane(layer->pid, block), block->span);
    arg_unsigned(events, "Physic Stream Id", task->id.stream);
    arg_unsigned(events, "Task Id", task->id.task);
    arg_unsigned(events, "Batch Id", 0); /* 32-bit ids do not wrap */
    arg_unsigned(events, "Subtask Id", context_number(task->id));
    arg_unsigned(events, "Core Id", block->core);
    end_event(events);
}

void add_block_layer(struct timeline *timeline)
{
    static const char *const LANES[CORE_KINDS][2] = {{"AIC Earliest", "AIC Latest"},
                                                     {"AIV Earliest", "AIV Latest"}};
    array_each (device, &timeline->exporter->profile->devices) {
        if (!device->units.blocks.count)
            continue;
        struct device_layer layer = {
            device, declare_process(timeline, "Block Detail", SORT_BLOCKS, device->setup)};
        array_each (block, &device->units.blocks)
            name_thread(timeline, block_lane(layer.pid, block),
                        LANES[block->core_kind][block->is_last]);
        add_events(timeline, device->units.blocks.count, put_block, &layer, sizeof layer);
    }
}

static const char *const CORE_NAMES[CORES_IN_GROUP] = {"aic", "aiv0", "aiv1"};

struct pipe_layer {
    struct device_layer of;
    uint16_t lanes[UINT8_MAX + 1][CORES_IN_GROUP]; /* by group and core; plus one */
};

static void put_pipe_run(struct events *events, const void *context, size_t index)
{
    static const char *const PIPES[CORE_PIPES] = {"SU",   "VEC",  "CUBE", "MTE1",
                                                  "MTE2", "MTE3", "FIXP"};
    const struct pipe_layer *layer = context;
    const struct pipe_run *run = &layer->of.device->units.pipe_runs.at[index];
    begin_event(events);
    put_text(events->out, PIPES[run->pipe]);
    open_slice(events, (struct track_id){layer->of.pid, layer->lanes[run->group][run->core] - 1},
               run->start, run->duration, NULL);
    arg_string(events, "Core Type", CORE_NAMES[run->core]);
    arg_unsigned(events, "Block Id", run->block);
    end_event(events);
}

void add_pipe_layer(struct timeline *timeline)
{
    array_each (device, &timeline->exporter->profile->devices) {
        if (!device->units.pipe_runs.count)
            continue;
        struct pipe_layer layer = {
            .of = {device, declare_process(timeline, "Biu Perf", SORT_PIPES, device->setup)}};
        uint16_t lanes = 0;
        array_each (run, &device->units.pipe_runs)
            layer.lanes[run->group][run->core] = 1;
        for (unsigned group = 0; group < COUNT_OF(layer.lanes); group++) {
            for (size_t core = 0; core < CORES_IN_GROUP; core++) {
                if (!layer.lanes[group][core])
                    continue;
                name_thread(timeline, (struct track_id){layer.of.pid, lanes},
                            format_text("Group%u-%s", group, CORE_NAMES[core]));
                layer.lanes[group][core] = ++lanes;
            }
        }
        add_events(timeline, device->units.pipe_runs.count, put_pipe_run, &layer, sizeof layer);
    }
}
