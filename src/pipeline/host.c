#include "pipeline/host.h"

#include "io/mounts.h"
#include "pipeline/archives.h"
#include "pipeline/captures.h"

struct stall_gathering {
    struct stalls stalls;
    struct trace_alignment alignment;
};

static void gather(void *context, const struct loaded_capture *item)
{
    struct stall_gathering *gathering = context;
    if (item->loaded && !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        add_stalls(&gathering->stalls, item->profile, &gathering->alignment);
}

/* A path that is an archive stands for the one file in it. NULL after telling why there is none. */
static const char *find_trace(struct inputs *inputs)
{
    const char *path = inputs->paths.at[0];
    if (same_text(path, "-") || (is_folder(path) && !is_in_archive(path)))
        return path;
    open_inputs(inputs);
    if (inputs->failed)
        return NULL;
    name_list files = loose_files(path);
    if (files.count == 1)
        return files.at[0];
    tell(inputs, SEVERITY_ERROR,
         files.count ? format_text("%s: holds %u files; name the trace, as in %s", path,
                                   files.count, files.at[0])
                     : format_text("%s: holds no trace", path));
    return NULL;
}

struct answer *answer_host(struct inputs *inputs, const char *capture,
                           struct trace_alignment alignment, struct host_options options,
                           bool fails_on_problem)
{
    const char *trace = find_trace(inputs);
    if (!trace)
        return NULL;
    struct stall_gathering gathering = {.alignment = alignment};
    if (capture) {
        inputs->paths.at[0] = capture;
        inputs->are_open = false;
        for_each_capture(inputs, captures_under(inputs, true),
                         (struct capture_work){.finish = gather, .context = &gathering});
        options.stalls = gathering.stalls.captures ? &gathering.stalls : NULL;
    }
    struct host_analysis *analysis = memory_zeroed(1, sizeof *analysis);
    diagnostic_list diagnostics = {0};
    struct cleanup stop;
    inputs->listener->begin(&stop, 1);
    bool answered = analyze_host_trace(trace, &options, analysis, &diagnostics);
    cleanup_pop(&stop);
    tell_outcome(inputs, "", &diagnostics);
    analysis->answer.gate = fails_on_problem && analysis->problems ? GATE_FAILED : GATE_NONE;
    analysis->answer.put_json = json_host_analysis;
    analysis->answer.source = analysis;
    return answered ? &analysis->answer : NULL;
}
