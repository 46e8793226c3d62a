/* Small tables whose rows need a name that only a join can give. */
#include "base/sort.h"
#include "read/link/linker.h"
#include "read/link/nesting.h"

DEFINE_ORDER(fused_before, struct fusion, a->time < b->time)

void list_fusions(struct linker *linker)
{
    struct profile *profile = linker->profile;
    struct records *records = linker->records;
    struct nesting nesting = {.profile = profile, .includes_start = records->ticks_share_instants};
    array_sort(&records->fusions, fused_before);
    array_each (fusion, &records->fusions) {
        uint32_t loading = enclosing_calls(&nesting, fusion->thread, fusion->time).model;
        uint32_t model = loading == NO_INDEX ? NO_MODEL : profile->calls.at[loading].item;
        text_id name = map_get(&records->model_names, model);
        struct buffer parts = {0};
        for (size_t i = 0; i < fusion->part_count; i++)
            put_format(&parts, "%s%s", i ? ";" : "", profile_text(profile, fusion->parts[i]));
        struct table *row = table_named(
            &profile->samples.csvs, "fusion_op",
            "Device_id,Model Name,Model ID,Fusion Op,Original Ops,Memory Input(KB),Memory "
            "Output(KB),Memory Weight(KB),Memory Workspace(KB),Memory Total(KB)");
        add_text(row, "host");
        add_text(row, profile_text(profile, name == NO_INDEX ? TEXT_NA : name));
        add_integer(row, model);
        add_text(row, profile_text(profile, fusion->name));
        add_text(row, buffer_text(&parts));
        for (size_t i = 0; i < COUNT_OF(fusion->bytes); i++)
            add_real(row, (double)fusion->bytes[i] / 1024, 6);
    }
}

DEFINE_ORDER(ended_before, struct aicpu_operator, a->span.end < b->span.end)

void list_aicpu_operators(struct linker *linker, const struct device *device,
                          struct device_records *records)
{
    struct profile *profile = linker->profile;
    struct map latest_run = {0};
    uint32_t next = 0;
    array_sort(&records->aicpu_operators, ended_before);
    array_each (run, &records->aicpu_operators) {
        for (; next < device->tasks.count && device->tasks.at[next].start <= run->span.end; next++)
            if (task_runs_code(&device->tasks.at[next]))
                map_put(&latest_run,
                        pair_key(device->tasks.at[next].id.stream, device->tasks.at[next].id.task),
                        next);
        uint32_t task = map_get(&latest_run, pair_key(run->id.stream, run->id.task));
        bool found = task != NO_INDEX && run->span.end <= task_end(&device->tasks.at[task]);
        const double times[] = {run->compute_us, run->copy_us, run->task_us, run->dispatch_us,
                                run->total_us};
        struct table *row =
            table_named(&profile->samples.csvs, "aicpu",
                        "Device_id,Timestamp(us),Node,Compute_time(us),Memcpy_time(us),Task_time("
                        "us),Dispatch_time(us),Total_time(us),Stream ID,Task ID");
        add_integer(row, device->setup->id);
        add_instant(row, run->span.start);
        add_text(row, profile_text(profile,
                                   found ? task_name(profile, &device->tasks.at[task]) : TEXT_NA));
        for (size_t i = 0; i < COUNT_OF(times); i++)
            add_real(row, times[i], 3);
        add_integer(row, run->id.stream);
        add_integer(row, run->id.task);
    }
    map_release(&latest_run);
}
