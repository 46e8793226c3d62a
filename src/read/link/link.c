#include "read/link/link.h"

#include "base/sort.h"
#include "read/link/linker.h"

/* A task that ended before profiling began is in no output. */
static void drop_early_tasks(struct linker *linker, struct device *device)
{
    struct profile *profile = linker->profile;
    struct imbalance kernels = {0};
    uint32_t kept = 0;
    array_each (task, &device->tasks) {
        if (task_end(task) >= device->setup->span.start)
            device->tasks.at[kept++] = *task;
        else if (task_runs_code(task))
            count_imbalance(&kernels, task->start);
    }
    device->tasks.count = kept;
    linker->findings.sums.tasks = kept;
    linker->dropped_kernels = kernels.count > 0;
    /* The device's buffer may still hold the end of an earlier session. */
    report_imbalance(profile,
                     kernels.count > MAX(kept + linker->rest->sums.tasks, STRAY_RECORDS)
                         ? SEVERITY_WARNING
                         : SEVERITY_NOTE,
                     task_log_stream(profile, device->setup), &kernels, "kernel",
                     "before the capture's start, left out; probably from an earlier run");
}

DEFINE_ORDER(task_before, struct task, a->start < b->start)

static void link_device(struct linker *linker, struct device *device,
                        struct device_records *records)
{
    device->tasks = records->tasks;
    device->counters = records->counters;
    device->turn_phases = records->turn_phases;
    device->aicpu = records->aicpu;
    memcpy(device->cpus, records->cpus, sizeof device->cpus);
    array_each (task, &records->cpu_tasks)
        array_push(&device->tasks, *task);
    if (records->cpu_tasks.count)
        array_sort(&device->tasks, task_before);
    if (linker->profile->setup.chip->task_log == LOG_STARS_WIDE)
        find_streams(linker, device, records);
    else
        assign_batches(linker, device, records);
    drop_early_tasks(linker, device);
    join_tasks(linker, device);
    settle_frequencies(device, &records->frequencies);
    join_counters(linker, device);
    join_event_readings(linker, device, records);
    make_collectives(linker, device, records);
    make_steps(device, records);
    join_marks(linker, device, records);
    name_aicpu_operators(linker->profile, device);
    check_device_is_whole(linker, device, records);
    balance_device(linker, device, records);
}

struct link_findings link_profile(struct profile *profile, struct records *records,
                                  struct rest *rest)
{
    struct linker linker = {.profile = profile, .records = records, .rest = rest};
    profile->calls = records->calls;
    profile->call_kinds = records->call_kinds;
    profile->marks = records->marks;
    profile->os_calls = records->os_calls;
    profile->series = records->series;
    profile->tallies = records->tallies;
    array_each (group, &records->aicpu_groups)
        map_put(&linker.driver_streams, group->driver_stream,
                array_index(&records->aicpu_groups, group));
    mark_calls(&linker);
    make_launches(&linker);
    linker.findings.host_launches = profile->launches.count;
    link_engine(&linker);
    check_folders_belong(profile);
    check_host_is_whole(&linker);
    balance_host(&linker);
    for (uint32_t i = 0; i < profile->setup.devices.count; i++) {
        scope_report(0, 0);
        link_device(
            &linker,
            array_add(&profile->devices, (struct device){.setup = &profile->setup.devices.at[i]}),
            &records->devices[i]);
    }
    array_each (launch, &profile->launches)
        profile->links.launches_without_task += !(launch->flags & LAUNCH_RAN);
    return linker.findings;
}
