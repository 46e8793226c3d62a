#include "read/capture/run.h"

#include <errno.h>

#include "base/number.h"
#include "io/json.h"
#include "io/mounts.h"

static const char INFO_STEM[] = "profiler_info", RANKED_RANGES[] = "op_range_";

static bool is_info_file(const char *name)
{
    return starts_with(name, INFO_STEM) && ends_with(name, ".json");
}

static int64_t rank_between(const char *name, const char *prefix, const char *suffix)
{
    uint64_t rank;
    if (!starts_with(name, prefix))
        return NO_RANK;
    name += strlen(prefix);
    return scan_unsigned(&name, &rank) && same_text(name, suffix) && rank < INT32_MAX
               ? (int64_t)rank
               : NO_RANK;
}

static enum framework_kind kind_by_name(const char *path)
{
    const char *name = resolved_path(path);
    return ends_with(name, "_ascend_pt")   ? FRAMEWORK_TORCH
           : ends_with(name, "_ascend_ms") ? FRAMEWORK_MINDSPORE
                                           : FRAMEWORK_NONE;
}

bool looks_like_run(const char *path, const name_list *names)
{
    array_each (name, names)
        if (same_text(*name, FRAMEWORK_FOLDER) || is_info_file(*name))
            return true;
    return kind_by_name(path) != FRAMEWORK_NONE;
}

/* Where several ranks share a run, each has files with its number. */
static bool keep_own(name_list *names, const char *prefix, const char *suffix, int64_t rank)
{
    uint32_t ranked = 0, kept = 0;
    bool found = false;
    array_each (name, names)
        ranked += rank_between(*name, prefix, suffix) != NO_RANK;
    array_each (name, names) {
        int64_t owner = rank_between(*name, prefix, suffix);
        found |= owner == rank;
        if (ranked < 2 || owner == NO_RANK || owner == rank)
            names->at[kept++] = *name;
    }
    names->count = kept;
    return ranked < 2 || found;
}

/* Nanoseconds since 1970 have more digits than the double that a JSON tree holds. */
static bool exact_number(const char *text, const char *key, uint64_t *value)
{
    const char *at = strstr(text, key);
    if (!at)
        return false;
    at += strlen(key);
    at += strspn(at, "\": \t\r\n");
    return scan_unsigned(&at, value) && *value <= LATEST_NS;
}

/* torch_npu reads the slewed monotonic clock for this pair, and the raw one for all else. The two
 * can be minutes apart, so the pair serves only where no capture says when the machine booted. */
static bool find_boot(struct folder *host, const char *info)
{
    uint64_t wall, slewed;
    if (!exact_number(info, "collectionTimeEnd", &wall) ||
        !exact_number(info, "MonotonicTimeEnd", &slewed) || slewed > wall)
        return false;
    host->boot = (int64_t)(wall - slewed);
    host->host_counter = host->monotonic = (struct clock){slewed, (int64_t)wall, 1};
    return true;
}

/* False if the records count ticks, and nothing here ties those to the boot. */
static bool anchor_ticks(struct folder *host, const struct run *run, const char *info)
{
    uint64_t tick, began;
    double mhz = 0;
    if (!setting_is(&run->info, "start_info.syscnt_enable", "true"))
        return true;
    if (!setting_real(&run->info, "start_info.freq", &mhz) || mhz < 0.001 || mhz > 1e5 ||
        !exact_number(info, "start_cnt", &tick) || !exact_number(info, "start_monotonic", &began) ||
        host->boot + (int64_t)began > (int64_t)LATEST_NS)
        return false;
    host->host_counter = (struct clock){tick, host->boot + (int64_t)began, NS_PER_US / mhz};
    return true;
}

static void set_clocks(struct run *run, const struct capture *capture, struct setup *setup,
                       const char *info_path, diagnostic_list *diagnostics)
{
    struct folder host = {0};
    struct buffer text = {0};
    const char *info =
        info_path && !read_text_file(info_path, LARGEST_METADATA, &text) ? text.at : "";
    if (capture->folders.count) {
        host = capture->folders.at[0];
        host.monotonic =
            (struct clock){(uint64_t)(host.span.start - host.boot), host.span.start, 1};
        /* The capture counts nanoseconds where it knows no rate, but the framework may know one. */
        if (setting_is(&host.info, "CPU.Frequency", ""))
            anchor_ticks(&host, run, info);
    } else if (find_boot(&host, info) && anchor_ticks(&host, run, info)) {
        setup->boot = host.boot;
    } else {
        host.host_counter = host.monotonic =
            (struct clock){0, 0, (double)NS_PER_US / USUAL_HOST_MHZ};
        diagnose(diagnostics, SEVERITY_WARNING, "profiler_info.json",
                 "no clock anchor, here or in a capture; times count from the counter's zero, at "
                 "an assumed 100 MHz");
    }
    const char *counts_ticks = setting_text(&run->info, "start_info.syscnt_enable");
    run->clocks[0] = host.host_counter;
    run->clocks[1] = host.monotonic;
    if (counts_ticks)
        run->clocks[0] = run->clocks[1] = run->clocks[!same_text(counts_ticks, "true")];
}

/* Returns its path, or NULL. */
static const char *read_info(struct run *run, int64_t rank, diagnostic_list *diagnostics)
{
    name_list names = {0};
    list_folder(run->path, false, &names);
    keep_own(&names, "profiler_info_", ".json", rank);
    array_each (name, &names) {
        if (!is_info_file(*name))
            continue;
        const char *path = path_join(run->path, *name);
        const char *problem = read_json_settings(path, &run->info);
        if (problem)
            diagnose(diagnostics, SEVERITY_WARNING, path_join(run->prefix, *name),
                     format_text("%s; the framework's settings are guessed", problem));
        run->rank = rank_between(*name, "profiler_info_", ".json");
        return problem ? NULL : path;
    }
    return NULL;
}

static enum framework_kind find_kind(const struct run *run)
{
    array_each (file, &run->files) {
        if (starts_with(*file, "torch."))
            return FRAMEWORK_TORCH;
        if (starts_with(*file, "mindspore.") || starts_with(*file, RANKED_RANGES))
            return FRAMEWORK_MINDSPORE;
    }
    return setting_text(&run->info, "ms_version") || kind_by_name(run->path) == FRAMEWORK_MINDSPORE
               ? FRAMEWORK_MINDSPORE
               : FRAMEWORK_TORCH;
}

void read_run(struct run *run, const char *path, const struct capture *capture, struct setup *setup,
              diagnostic_list *diagnostics)
{
    *run = (struct run){path, capture->folders.count ? ".." : "", .rank = NO_RANK};
    if (!capture->folders.count)
        *setup = (struct setup){unknown_chip(),           .rank = NO_RANK, .host_name = "", "", "",
                                .metric_groups = {"", ""}};
    int64_t rank = setup->rank != NO_RANK ? setup->rank
                   : setup->devices.count ? setup->devices.at[0].id
                                          : 0;
    const char *folder = path_join(run->prefix, FRAMEWORK_FOLDER);
    int error = list_folder(path_join(path, FRAMEWORK_FOLDER), false, &run->files);
    if (error && error != ENOENT)
        diagnose(diagnostics, SEVERITY_WARNING, folder,
                 format_text("%s; there are no operators", file_problem(error)));
    if (!keep_own(&run->files, RANKED_RANGES, "", rank))
        diagnose(diagnostics, SEVERITY_WARNING,
                 format_text("%s/%s%d", folder, RANKED_RANGES, (int)rank),
                 "missing, though other ranks have one; there are no operators");
    const char *info_path = read_info(run, rank, diagnostics);
    const char *level = setting_text(&run->info, "config._profiler_level");
    level = level ? level : setting_text(&run->info, "profiler_parameters.profiler_level");
    run->kind = find_kind(run);
    run->level0 = level ? same_text(level, "Level0") : setup->level0;
    if (setup->rank == NO_RANK)
        setup->rank = run->rank;
    set_clocks(run, capture, setup, info_path, diagnostics);
}

uint64_t framework_bytes(const char *path)
{
    const char *folder = path_join(path, FRAMEWORK_FOLDER);
    name_list names = {0};
    uint64_t bytes = 0;
    struct stat status;
    list_folder(folder, false, &names);
    array_each (name, &names)
        bytes += path_status(path_join(folder, *name), &status) == 0 ? (uint64_t)status.st_size : 0;
    return bytes;
}
