/* A file that is gone leaves no trace of its own, but the others still refer to it. */
#include "read/link/linker.h"

static bool has_kind(const struct profile *profile, const char *kind)
{
    array_each (tally, &profile->tallies)
        if (same_text(tally->kind, kind))
            return true;
    return false;
}

static void report_missing(struct linker *linker, const char *file, const char *consequence)
{
    diagnose(&linker->profile->diagnostics, SEVERITY_WARNING, file,
             format_text("missing; %s", consequence));
}

static void check_devices_exist(struct linker *linker)
{
    struct map seen = {0};
    array_each (device, &linker->profile->setup.devices)
        map_put(&seen, device->id, 0);
    array_each (launch, &linker->profile->launches)
        if (launch->kernel != NO_INDEX &&
            map_put(&seen, kind_of_launch(linker->profile, launch)->device, 0) == NO_INDEX)
            /* Beside other devices, it may just not have been profiled. */
            diagnose(&linker->profile->diagnostics,
                     linker->profile->setup.devices.count ? SEVERITY_NOTE : SEVERITY_WARNING,
                     format_text("device_%u", kind_of_launch(linker->profile, launch)->device),
                     "missing, though the host launched kernels on it; they are in no output");
    map_release(&seen);
}

void check_host_is_whole(struct linker *linker)
{
    const struct profile *profile = linker->profile;
    uint32_t before = profile->diagnostics.count;
    if (!has_kind(profile, "compact.task_track") && linker->devices_ran_kernels)
        report_missing(
            linker, profile->setup.has_host ? "host/data/aging.compact.task_track.slice_0" : "host",
            "kernels have no names");
    if (linker->kernel_launches && !has_kind(profile, "api_event.data"))
        report_missing(linker, "host/data/aging.api_event.data.slice_0",
                       "there are no API calls, and kernels are named after their binaries");
    if (linker->undescribed_kernels && !has_kind(profile, "compact.node_basic_info"))
        report_missing(linker, "host/data/aging.compact.node_basic_info.slice_0",
                       "operators have no type and no block count");
    linker->records->host_damaged |= profile->diagnostics.count > before;
    check_devices_exist(linker);
}

void check_device_is_whole(struct linker *linker, const struct device *device,
                           const struct device_records *records)
{
    struct profile *profile = linker->profile;
    const struct device_setup *setup = device->setup;
    if (!records->has_task_log &&
        array_find(launch, &profile->launches,
                   launch->kernel != NO_INDEX &&
                       kind_of_launch(profile, launch)->device == setup->id))
        report_missing(linker,
                       format_text("%s/data/%s.data.%u.slice_0", setup->folder,
                                   profile->setup.chip->task_log == LOG_HWTS ? "hwts" : "stars_soc",
                                   setup->id),
                       "the host launched kernels, but none is in any output");
    else if (profile->setup.counts_tasks && !device->counters.readings.count &&
             array_find(task, &device->tasks,
                        task_runs_code(task) && task->entry_type != ENTRY_AI_CPU))
        diagnose(&profile->diagnostics, SEVERITY_NOTE, setup->folder,
                 "AI Core metrics were switched on, but there are no counters");
}
