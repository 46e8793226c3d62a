#include "cli/export_job.h"

#include <stdlib.h>

#include "analyze/description.h"
#include "cli/console.h"
#include "io/escape.h"

static const char *destination_of(const struct export_job *job, const struct found_capture *capture)
{
    if (!job->out_dir)
        return capture->path;
    return job->is_single ? job->out_dir : path_join(job->out_dir, capture->relative);
}

/* Captures that share a run each get the framework's outputs in their own folder. */
static const char *run_destination_of(const struct export_job *job,
                                      const struct found_capture *capture)
{
    if (!capture->run_relative || (job->out_dir && job->is_single))
        return destination_of(job, capture);
    return job->out_dir ? path_join(job->out_dir, capture->run_relative) : capture->run;
}

static void export_one(void *context, struct loaded_capture *item)
{
    const struct export_job *job = context;
    const char *root = destination_of(job, item->capture);
    uint32_t *files = item->result = memory_zeroed(1, sizeof *files);
    if (job->export.text || job->export.database || job->export.perfetto)
        *files += export_profile(item->profile, root, run_destination_of(job, item->capture),
                                 &job->export);
    if ((job->analysis.text || job->analysis.database) && has_capture(&item->profile->setup) &&
        !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        *files += export_analysis(item->profile, root, &job->analysis);
}

static void print_status(void *context, const struct loaded_capture *item)
{
    const struct export_job *job = context;
    const uint32_t *files = item->result;
    struct buffer line = {0};
    if (is_quiet())
        return;
    put_format(&line, "%s: ", status_name(&item->profile->diagnostics));
    put_for_terminal(&line, item->capture->run_relative ? item->capture->run : item->capture->path);
    if (item->loaded && item->profile->setup.rank != NO_RANK)
        put_format(&line, " (rank %d)", (int)item->profile->setup.rank);
    if (files && *files) {
        put_format(&line, ", %u file%s", *files, *files == 1 ? "" : "s");
        if (job->out_dir) {
            put_text(&line, " in ");
            put_for_terminal(&line, destination_of(job, item->capture));
        }
    }
    put_char(&line, '\n');
    print_result(&line);
}

void run_export_job(const struct export_job *job, struct tally *tally)
{
    run_visibly((struct capture_work){job->captures, .work = export_one, print_status, (void *)job,
                                      &job->window},
                tally);
}

bool wants_block_dim(const char *given)
{
    const char *setting = getenv("MSPROF_PARSE_BLOCK_DIM");
    return given || (setting && *setting && !same_text(setting, "0"));
}
