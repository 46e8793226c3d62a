#include "pipeline/export.h"

#include <time.h>

#include "analyze/description.h"
#include "io/escape.h"
#include "io/mounts.h"
#include "pipeline/captures.h"
#include "pipeline/memory_need.h"
#include "read/capture/run.h"
#include "read/decode/decode.h"
#include "read/import/runs.h"

struct exporting {
    const struct export_job *job;
    bool is_single; /* the paths hold one capture, whatever the shard */
};

/* Never the run's own folders, where the outputs would take the place of their sources. */
static const char *place_for_reexport(const struct exported_run *run, const char *asked)
{
    const char *resolved = asked ? resolved_path(asked) : NULL;
    if (asked && !same_text(resolved, resolved_path(run->folder)) &&
        !list_holds(&run->parts, resolved))
        return asked;
    const char *own = path_join(asked ? asked : writable_place(run->folder), REEXPORT_FOLDER);
    return is_folder(run->path) ? own : path_join(own, basename(run->path));
}

static const char *destination_of(const struct exporting *exporting,
                                  const struct found_capture *capture)
{
    const struct export_job *job = exporting->job;
    const char *asked = !job->out_dir          ? NULL
                        : exporting->is_single ? job->out_dir
                                               : path_join(job->out_dir, capture->relative);
    if (capture->exported)
        return place_for_reexport(capture->exported, asked);
    return asked ? asked : writable_place(capture->path);
}

/* Captures that share a run each get the framework's outputs in their own folder. */
static const char *run_destination_of(const struct exporting *exporting,
                                      const struct found_capture *capture)
{
    const struct export_job *job = exporting->job;
    if (!capture->run_relative || (job->out_dir && exporting->is_single))
        return destination_of(exporting, capture);
    return job->out_dir ? path_join(job->out_dir, capture->run_relative)
                        : writable_place(capture->run);
}

/* NULL if it has events to write. */
static const char *lack_for_export(const struct profile *profile)
{
    const struct provenance *provenance = &profile->provenance;
    bool has_host_work = profile->calls.count || profile->framework.operators.count;
    return provenance->has_no_tasks && !has_host_work ? "it holds figures, but no kernels"
                                                      : provenance->no_starts;
}

static void export_one(void *context, struct loaded_capture *item)
{
    const struct exporting *exporting = context;
    const struct export_job *job = exporting->job;
    const char *root = destination_of(exporting, item->capture);
    const struct found_capture *capture = item->capture;
    struct export_place own = {root, capture->exported ? NULL : capture->path},
                        run = {run_destination_of(exporting, capture),
                               capture->exported ? capture->exported->folder : capture->run};
    uint32_t *files = item->result = memory_zeroed(1, sizeof *files);
    const char *lack = lack_for_export(item->profile);
    if (lack) {
        diagnose_format(&item->profile->diagnostics, SEVERITY_ERROR, "",
                        "nothing can be exported from this: %s", lack);
        return;
    }
    if (job->export.text || job->export.database || job->export.perfetto)
        *files += export_profile(item->profile, own, run, &job->export);
    if ((job->analysis.text || job->analysis.database) && has_capture(&item->profile->setup) &&
        !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        *files += export_analysis(item->profile, root, &job->analysis);
}

static void print_status(void *context, const struct loaded_capture *item)
{
    const struct exporting *exporting = context;
    const struct export_job *job = exporting->job;
    const uint32_t *files = item->result;
    struct buffer line = {0};
    if (job->is_quiet)
        return;
    put_format(&line, "%s: ", status_name(&item->profile->diagnostics));
    put_for_terminal(&line, item->capture->run_relative ? item->capture->run : item->capture->path);
    if (item->loaded && item->profile->setup.rank != NO_RANK)
        put_format(&line, " (rank %d)", (int)item->profile->setup.rank);
    if (files && *files) {
        put_format(&line, ", %u file%s", *files, *files == 1 ? "" : "s");
        if (job->out_dir || item->capture->exported || is_in_archive(item->capture->path)) {
            put_text(&line, " in ");
            put_for_terminal(&line, destination_of(exporting, item->capture));
        }
    }
    put_char(&line, '\n');
    job->print(&line);
}

/* The frameworks write their own folder; they ask msprof for the capture's alone. */
static capture_list without_runs(struct inputs *inputs, capture_list found)
{
    capture_list captures = {0};
    array_each (capture, &found)
        if (capture->path != capture->run)
            array_push(&captures,
                       (struct found_capture){capture->path, .relative = capture->relative});
    if (found.count && !captures.count)
        tell(inputs, SEVERITY_ERROR,
             format_text("%s: no capture here, only a framework's files", found.at[0].path));
    return captures;
}

static void list_models(void *texts, const struct loaded_capture *item)
{
    if (item->loaded)
        put_models((struct buffer *)texts + item->index, item->profile, item->capture->path);
}

/* torch_npu looks for our files every 0.1 s, and gives up its whole analysis if we and its other
 * work have all ended before it has seen them. */
static void wait_for_torch(const struct found_capture *capture)
{
    const char *run = resolved_path(path_join(capture->path, ".."));
    name_list names = {0};
    list_folder(run, false, &names);
    if (looks_like_run(run, &names) && !ends_with(run, "_ascend_ms"))
        nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
}

void run_export_job(struct inputs *inputs, const struct export_job *job)
{
    inputs->sources = job->as_msprof ? SOURCES_RAW : SOURCES_RAW_FIRST;
    capture_list all = captures_under(inputs, true);
    all = job->as_msprof ? without_runs(inputs, all) : all;
    capture_list captures = captures_of_shard(inputs, all);
    struct exporting exporting = {job, all.count == 1};
    unsigned heavy_work = WRITES_EXPORT | (job->export.perfetto ? LAYS_OUT_SLICES : 0);
    if (job->export.text || job->export.database || job->analysis.database)
        for_each_capture(inputs, captures,
                         (struct capture_work){export_one, print_status, .context = &exporting,
                                               .heavy_work = heavy_work});
    if (job->is_drop_in && job->export.database && captures.count == 1)
        wait_for_torch(&captures.at[0]);
    if (!job->lists_models)
        return;
    struct buffer *texts = memory_zeroed(captures.count, sizeof *texts);
    inputs->window = (struct window_request){0};
    for_each_capture(inputs, captures,
                     (struct capture_work){.finish = list_models, .context = texts});
    for (uint32_t i = 0; i < captures.count; i++)
        job->print(&texts[i]);
}

const char *text_kind_choices(void)
{
    name_list names = {0}, known = {0};
    list_text_kinds(&names);
    array_each (name, &names)
        if (!list_holds(&known, *name))
            array_push(&known, *name);
    return join_names(&known, "|");
}
