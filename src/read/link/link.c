#include "read/link/link.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "read/link/linker.h"

/* A task that ended before profiling began is in no output. */
static void drop_early_tasks(struct linker *linker, struct device *device)
{
    struct profile *profile = linker->profile;
    struct imbalance kernels = {0};
    struct task *tasks = device->tasks.at;
    uint32_t early = 0, kept = 0;
    for (; early < device->tasks.count && tasks[early].start < device->setup->span.start; early++) {
        if (task_end(&tasks[early]) >= device->setup->span.start)
            tasks[kept++] = tasks[early];
        else if (task_runs_code(&tasks[early]))
            count_imbalance(&kernels, tasks[early].start);
    }
    if (kept < early)
        memmove(tasks + kept, tasks + early, (device->tasks.count - early) * sizeof *tasks);
    kept = device->tasks.count -= early - kept;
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

static bool devices_ran_kernels(const struct profile *profile, const struct records *records)
{
    for (uint32_t i = 0; i < profile->setup.devices.count; i++)
        array_each (task, &records->devices[i].tasks)
            if (task_runs_code(task))
                return true;
    return false;
}

static void check_host(void *argument)
{
    struct linker *linker = argument;
    link_engine(linker);
    link_dpus(linker);
    check_folders_belong(linker->profile);
    check_host_is_whole(linker);
    balance_host(linker);
}

/* Beside check_host, so it changes no launch. */
static void complete_ids(void *argument)
{
    struct linker *linker = argument;
    struct profile *profile = linker->profile;
    array_each (setup, &profile->setup.devices) {
        struct device_records *records = &linker->records->devices[profile->devices.count];
        struct device *device =
            array_add(&profile->devices, (struct device){.setup = setup,
                                                         .tasks = records->tasks,
                                                         .counters = records->counters,
                                                         .turn_phases = records->turn_phases,
                                                         .aicpu = records->aicpu});
        memcpy(device->cpus, records->cpus, sizeof device->cpus);
        array_each (task, &records->cpu_tasks)
            array_push(&device->tasks, *task);
        if (records->cpu_tasks.count)
            array_sort(&device->tasks, task_before);
        if (profile->setup.chip->task_log == LOG_STARS_WIDE)
            find_streams(linker, device, records);
        else
            assign_task_batches(linker, device);
    }
}

struct device_link {
    struct linker *linker;
    struct device *device;
    struct device_records *records;
};

/* Beside the next, so it adds no diagnostic and changes no task. */
static void link_collectives(void *argument)
{
    const struct device_link *link = argument;
    make_collectives(link->linker, link->device, link->records);
}

static void link_details(void *argument)
{
    const struct device_link *link = argument;
    struct linker *linker = link->linker;
    struct device *device = link->device;
    struct device_records *records = link->records;
    settle_frequencies(device, &records->frequencies);
    join_counters(linker, device, records);
    join_event_readings(linker, device, records);
    make_steps(device, records);
    join_marks(linker, device, records);
    name_aicpu_operators(linker->profile, device);
    link_units(linker, device, records);
    check_device_is_whole(linker, device, records);
    balance_device(linker, device, records);
}

struct linker *begin_linking(struct profile *profile, struct records *records, struct rest *rest)
{
    struct linker *linker = memory_zeroed(1, sizeof *linker);
    *linker = (struct linker){.profile = profile, .records = records, .rest = rest};
    return linker;
}

void link_host(void *argument)
{
    struct linker *linker = argument;
    struct profile *profile = linker->profile;
    struct records *records = linker->records;
    profile->calls = records->calls;
    profile->call_kinds = records->call_kinds;
    profile->call_sites = records->call_sites;
    array_each (group, &records->aicpu_groups)
        map_put(&linker->driver_streams, group->driver_stream,
                array_index(&records->aicpu_groups, group));
    mark_calls(linker);
    make_launches(linker);
    linker->findings.host_launches = profile->launches.count;
    profile->links.launches_without_task += profile->launches.count;
    array_each (setup, &profile->setup.devices)
        if (profile->setup.chip->task_log != LOG_STARS_WIDE)
            assign_launch_batches(linker, setup);
    if (profile->setup.devices.count) /* while its tasks are still being decoded */
        index_launches(linker, profile->setup.devices.at, 0);
}

struct link_findings link_devices(struct linker *linker)
{
    struct profile *profile = linker->profile;
    struct records *records = linker->records;
    profile->marks = records->marks;
    profile->os_calls = records->os_calls;
    profile->series = records->series;
    profile->ccu_instructions = records->ccu_instructions;
    profile->tallies = records->tallies;
    linker->devices_ran_kernels = devices_ran_kernels(profile, records);
    side_by_side(check_host, complete_ids, linker);
    array_each (device, &profile->devices) {
        scope_report(0, 0);
        drop_early_tasks(linker, device);
        join_tasks(linker, device);
        side_by_side(
            link_details, link_collectives,
            &(struct device_link){linker, device,
                                  &records->devices[array_index(&profile->devices, device)]});
    }
    array_release(&linker->plans);
    map_release(&linker->plan_of_call);
    map_release(&linker->ranged_launches);
    return linker->findings;
}

struct link_findings link_profile(struct profile *profile, struct records *records,
                                  struct rest *rest)
{
    struct linker *linker = begin_linking(profile, records, rest);
    link_host(linker);
    return link_devices(linker);
}
