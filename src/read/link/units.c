/* Joins the reports of model/units.h to each other, and to tasks. */
#include "base/sort.h"
#include "read/link/linker.h"

void link_dpus(struct linker *linker)
{
    struct profile *profile = linker->profile;
    const struct records *records = linker->records;
    struct map ran = {0};
    array_each (task, &records->dpu_tasks) {
        uint64_t key = pair_key(task->dpu, task->id.task);
        text_id name = map_get(&records->dpu_kernels, key);
        array_add(&profile->dpu_tasks, *task)->name = name == NO_INDEX ? TEXT_NA : name;
        if (name != NO_INDEX)
            map_put(&ran, key, 0);
    }
    array_each (transfer, &records->dpu_transfers)
        array_push(&profile->dpu_tasks, *transfer);
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE,
                   "host/data/aging.compact.dpu_track.slice_0",
                   records->dpu_kernels.count - ran.count,
                   "a task was launched on a DPU but its run is not here; it is in no output");
    map_release(&ran);
}

static uint64_t instruction_key(struct task_id id, uint16_t place)
{
    return pair_key(id.task, (uint32_t)id.stream << 16 | place);
}

DEFINE_ORDER(delay_before, struct channel_delay,
             a->channel != b->channel ? a->channel < b->channel : a->time < b->time)

/* `records` has each channel's worst delay so far, by time. */
static void find_slowest_channel(struct ccu_mission *mission, const struct ccu_instruction *wait,
                                 const struct device_records *records)
{
    const struct channel_delay *delays = records->channel_delays.at;
    for (size_t i = 0; i < wait->channel_count; i++) {
        struct channel_delay key = {mission_span(mission).end - 1, 0, wait->channels[i]};
        size_t rank = sort_rank((const char *)delays, records->channel_delays.count, sizeof key,
                                &key, delay_before);
        if (rank && delays[rank - 1].channel == key.channel &&
            delays[rank - 1].ticks > mission->slowest_delay) {
            mission->slowest_delay = delays[rank - 1].ticks;
            mission->slowest_channel = key.channel;
        }
    }
}

static void link_missions(const struct profile *profile, struct device *device,
                          struct device_records *records)
{
    struct map launch_of_task = {0}, described[2] = {0}; /* loops, and waits */
    if (!device->units.missions.count)
        return;
    array_each (launch, &profile->launches)
        if (kind_of_launch(profile, launch)->device == device->setup->id)
            map_put(&launch_of_task, launch->id.task, array_index(&profile->launches, launch));
    array_each (instruction, &profile->ccu_instructions)
        map_get_or_put(&described[instruction->is_wait],
                       instruction_key(instruction->id, instruction->place),
                       array_index(&profile->ccu_instructions, instruction));
    array_sort(&records->channel_delays, delay_before);
    array_each (delay, &records->channel_delays)
        if (delay != records->channel_delays.at && delay[-1].channel == delay->channel)
            delay->ticks = MAX(delay->ticks, delay[-1].ticks);
    array_each (mission, &device->units.missions) {
        bool waits = is_wait(mission);
        mission->launch = map_get(&launch_of_task, mission->id.task);
        mission->id.stream = mission->launch == NO_INDEX
                                 ? UINT16_MAX
                                 : profile->launches.at[mission->launch].id.stream;
        mission->instruction =
            map_get(&described[waits], instruction_key(mission->id, waits ? mission->wait_place
                                                                          : mission->loop_place));
        if (waits && mission->instruction != NO_INDEX)
            find_slowest_channel(mission, &profile->ccu_instructions.at[mission->instruction],
                                 records);
    }
    map_release(&launch_of_task);
    map_release(&described[0]);
    map_release(&described[1]);
}

static instant edge_time(const struct fused_part *edge)
{
    return MAX(edge->span.start, edge->span.end);
}

DEFINE_ORDER(edge_before, struct fused_part,
             edge_time(a) != edge_time(b) ? edge_time(a) < edge_time(b) : a->span.end < b->span.end)

/* The parts of one task run at the same time, so an end belongs to the start of its own part. */
static void pair_fused_parts(struct profile *profile, struct device *device)
{
    __auto_type parts = &device->units.fused_parts;
    struct map running = {0};
    uint32_t edges = parts->count;
    array_sort(parts, edge_before);
    array_each (edge, parts) {
        uint64_t key = pair_key(edge->task, (uint32_t)edge->unit << 8 | edge->mission);
        uint32_t started = edge->span.end == NO_INSTANT ? NO_INDEX : map_remove(&running, key);
        if (edge->span.end == NO_INSTANT)
            map_put(&running, key, array_index(parts, edge));
        else if (started != NO_INDEX)
            parts->at[started].span.end = edge->span.end;
    }
    array_keep(part, parts, part->span.start != NO_INSTANT && part->span.end != NO_INSTANT);
    diagnose_count(
        &profile->diagnostics, SEVERITY_NOTE,
        format_text("%s/data/stars_soc.data.%u.slice_0", device->setup->folder, device->setup->id),
        edges - 2 * parts->count,
        "a part of a fused task lacks its start or its end, and is left out");
    array_keep(part, parts, part->span.end >= device->setup->span.start);
    map_release(&running);
}

DEFINE_ORDER(ends_before, struct block_run, a->span.end < b->span.end)

/* A block is of the last task with its id that had started when it ended. */
static void choose_blocks(struct device *device)
{
    __auto_type blocks = &device->units.blocks;
    __typeof__(*blocks) chosen = {0};
    struct map latest = {0}, choices = {0};
    uint32_t started = 0;
    array_sort(blocks, ends_before);
    array_each (block, blocks) {
        const struct task *tasks = device->tasks.at;
        for (; started < device->tasks.count && tasks[started].start <= block->span.end; started++)
            map_put(&latest, tasks[started].id.task, started);
        block->task = map_get(&latest, block->task);
        if (block->task == NO_INDEX || task_end(&tasks[block->task]) < block->span.start)
            continue;
        for (unsigned is_last = 0; is_last <= 1; is_last++) {
            block->is_last = is_last;
            struct block_run *best = map_element(
                &choices, pair_key(block->task, block->core_kind * 2U + is_last), &chosen, *block);
            if (is_last ? block->span.start >= best->span.start
                        : block->span.start < best->span.start)
                *best = *block;
        }
    }
    array_release(blocks);
    *blocks = chosen;
    map_release(&latest);
    map_release(&choices);
}

void link_units(struct linker *linker, struct device *device, struct device_records *records)
{
    device->units = records->units;
    link_missions(linker->profile, device, records);
    pair_fused_parts(linker->profile, device);
    choose_blocks(device);
}
