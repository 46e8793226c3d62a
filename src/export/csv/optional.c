#include "export/csv/optional.h"

#include "export/csv/device_cpus.h"
#include "export/sampled/forms.h"

void add_task_ids(struct table *table, const struct device *device, struct task_id id)
{
    add_integer(table, device->setup->id);
    add_integer(table, id.stream);
    add_integer(table, id.task);
}

static void add_fusions(struct table *table, const struct profile *profile)
{
    array_each (fusion, &profile->engine.fusions) {
        struct buffer parts = {0};
        for (size_t i = 0; i < fusion->part_count; i++)
            put_format(&parts, "%s%s", i ? ";" : "", profile_text(profile, fusion->parts[i]));
        add_text(table, "host");
        add_text(table, profile_text(profile, fusion->model_name));
        add_integer(table, fusion->model);
        add_text(table, profile_text(profile, fusion->name));
        add_text(table, buffer_text(&parts));
        for (size_t i = 0; i < COUNT_OF(fusion->bytes); i++)
            add_real(table, (double)fusion->bytes[i] / BYTES_PER_KIB, 6);
    }
}

static void add_planned_blocks(struct table *table, const struct profile *profile)
{
    array_each (block, &profile->engine.planned_blocks) {
        add_text(table, "host");
        add_text(table, block->name == NO_INDEX ? "TOTAL" : profile_text(profile, block->name));
        add_text(table, profile_text(profile, block->model_name));
        add_integer(table, block->graph);
        add_integer(table, (int64_t)block->first_node);
        add_integer(table, (int64_t)block->last_node);
        add_real(table, (double)block->bytes / BYTES_PER_KIB, 6);
    }
}

static void add_totals(struct table *table, const struct memory_event *event)
{
    add_real(table, (double)event->allocated / BYTES_PER_KIB, 3);
    add_real(table, (double)event->reserved / BYTES_PER_KIB, 3);
}

static void add_memory_events(struct table *table, const struct profile *profile)
{
    array_each (event, &profile->engine.memory) {
        if (event->hidden)
            continue;
        add_integer(table, event->device);
        add_text(table, "GE");
        add_instant(table, event->time);
        add_totals(table, event);
        add_text(table, format_text("NPU:%u", event->device));
    }
}

/* A block that is never released has zeros, as the vendor prints it. */
static void add_memory_blocks(struct table *table, const struct profile *profile)
{
    const struct memory_event *events = profile->engine.memory.at;
    array_each (block, &profile->engine.blocks) {
        const struct memory_event *allocation = &events[block->events[MEMORY_ALLOCATE]];
        struct memory_event release = {.time = allocation->time};
        if (block->events[MEMORY_FREE] != NO_INDEX)
            release = events[block->events[MEMORY_FREE]];
        add_integer(table, allocation->device);
        add_text(table, profile_text(profile, allocation->owner));
        add_real(table, (double)allocation->size / BYTES_PER_KIB, 3);
        add_instant(table, allocation->time);
        add_duration(table, release.time - allocation->time);
        add_totals(table, allocation);
        add_totals(table, &release);
        add_text(table, format_text("NPU:%u", allocation->device));
    }
}

static void add_aicpu_operators(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (run, &device->aicpu.operators) {
            const double times[] = {run->compute_us, run->copy_us, run->task_us, run->dispatch_us,
                                    run->total_us};
            add_integer(table, device->setup->id);
            add_instant(table, run->span.start);
            add_text(table, profile_text(profile, run->name));
            for (size_t i = 0; i < COUNT_OF(times); i++)
                add_real(table, times[i], 3);
            add_integer(table, run->id.stream);
            add_integer(table, run->id.task);
        }
    }
}

static void add_queue_actions(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (report, &device->aicpu.queue_actions) {
            add_integer(table, device->setup->id);
            add_duration(table, report->time); /* the vendor puts no tab after this one */
            add_text(table, profile_text(profile, report->action));
            add_text(table, profile_text(profile, report->queue));
            add_integer(table, (int64_t)report->queued);
        }
    }
}

static void add_queue_waits(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (wait, &device->aicpu.queue_waits) {
            add_integer(table, device->setup->id);
            add_text(table, wait->is_get_next ? "GetNext_dequeue_wait" : "");
            add_integer(table, wait->start_us);
            add_integer(table, wait->end_us);
            add_integer(table, wait->queued);
        }
    }
}

static void add_tlb_rates(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (result, &device->tlb_results) {
            add_task_ids(table, device, result->id);
            add_real(table, result->hit_rate, 6);
            add_real(table, result->miss_rate, 6);
            add_text(table, profile_text(profile, result->name));
        }
    }
}

static void add_page_faults(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (faults, &device->page_faults) {
            add_task_ids(table, device, faults->id);
            add_integer(table, (int64_t)faults->count);
            add_text(table, profile_text(profile, faults->name));
        }
    }
}

/* A wait has a row for each peer. The vendor puts a tab after these durations, as after times. */
static void add_missions(struct table *table, const struct profile *profile)
{
    array_each (device, &profile->devices) {
        array_each (mission, &device->units.missions) {
            for (unsigned rank = is_wait(mission) ? CCU_PEERS : 1; rank--;) {
                add_task_ids(table, device, mission->id);
                add_integer(table, mission->loop_place);
                if (mission->loop_start == NO_INSTANT)
                    add_none(table);
                else
                    add_instant(table, mission->loop_start);
                add_instant(table, to_nanoseconds(mission->loop));
                add_integer(table, mission->wait_place);
                add_integer(table, rank);
                add_instant(table, is_wait(mission) ? to_nanoseconds(mission->waits[rank]) : 0);
            }
        }
    }
}

static const struct {
    const char *name;
    void (*add_rows)(struct table *table, const struct profile *profile);
    const char *header;
} OF_RECORDS[] = {
    {"fusion_op", add_fusions,
     "Device_id,Model Name,Model ID,Fusion Op,Original Ops,Memory Input(KB),Memory Output(KB),"
     "Memory Weight(KB),Memory Workspace(KB),Memory Total(KB)"},
    {"static_op_mem", add_planned_blocks,
     "Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)"},
    {"memory_record", add_memory_events,
     "Device_id,Component,Timestamp(us),Total Allocated(KB),Total Reserved(KB),Device"},
    {"operator_memory", add_memory_blocks,
     "Device_id,Name,Size(KB),Allocation Time(us),Duration(us),Allocation Total Allocated(KB),"
     "Allocation Total Reserved(KB),Release Total Allocated(KB),Release Total Reserved(KB),Device"},
    {"aicpu", add_aicpu_operators,
     "Device_id,Timestamp(us),Node,Compute_time(us),Memcpy_time(us),Task_time(us),"
     "Dispatch_time(us),Total_time(us),Stream ID,Task ID"},
    {"dp", add_queue_actions, "Device_id,Timestamp(us),Action,Source,Cached Buffer Size"},
    {"aicpu_mi", add_queue_waits, "Device_id,Node Name,Start Time(us),End Time(us),Queue Size"},
    {"soc_pmu", add_tlb_rates, "Device_id,Stream Id,Task Id,TLB Hit Rate,TLB Miss Rate,Op Name"},
    {"page_fault", add_page_faults, "Device Id,Stream Id,Task Id,Page Fault Num,Op Name"},
    {"ccu_mission", add_missions,
     "Device_id,Stream ID,Task Id,Instruction ID,Instruction Start Time(us),"
     "Instruction Duration(us),Notify Instruction ID,Notify Rank ID,Notify Duration(us)"},
};

void list_optional_csvs(name_list *names)
{
    for (size_t i = 0; i < COUNT_OF(OF_RECORDS); i++)
        array_push(names, OF_RECORDS[i].name);
    list_cpu_csvs(names);
    for (const struct sampled_output *output = SAMPLED_OUTPUTS; output->kind; output++)
        for (size_t k = 0; k < COUNT_OF(output->csvs) && output->csvs[k].name; k++)
            array_push(names, output->csvs[k].name);
}

struct table *optional_csv(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(OF_RECORDS); i++) {
        if (!same_text(name, OF_RECORDS[i].name))
            continue;
        struct table *table = table_create(name, OF_RECORDS[i].header);
        OF_RECORDS[i].add_rows(table, profile);
        return table_rows(table) || profile->window.text ? table : NULL;
    }
    array_each (series, &profile->series) {
        const struct sampled_output *output = output_of(series);
        for (size_t k = 0; k < COUNT_OF(output->csvs) && output->csvs[k].name; k++)
            if (same_text(name, output->csvs[k].name))
                return table_of_kind(profile, output->kind, &output->csvs[k]);
    }
    return cpu_csv(profile, name);
}
