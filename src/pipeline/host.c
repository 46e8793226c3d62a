#include "pipeline/host.h"

#include "pipeline/captures.h"

struct stall_gathering {
    struct stalls stalls;
    struct alignment alignment;
};

static void gather(void *context, const struct loaded_capture *item)
{
    struct stall_gathering *gathering = context;
    if (item->loaded && !diagnostics_reach(&item->profile->diagnostics, SEVERITY_ERROR))
        add_stalls(&gathering->stalls, item->profile, &gathering->alignment);
}

static void put_json(struct json *json, const void *analysis)
{
    json_host_analysis(json, analysis);
}

struct answer *answer_host(struct inputs *inputs, const char *capture, struct alignment alignment,
                           struct host_options options, bool fails_on_problem)
{
    const char *trace = inputs->paths.at[0];
    struct stall_gathering gathering = {.alignment = alignment};
    if (capture) {
        inputs->paths.at[0] = capture;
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
    analysis->answer.fails_gate = fails_on_problem && analysis->problems;
    analysis->answer.put_json = put_json;
    analysis->answer.source = analysis;
    return answered ? &analysis->answer : NULL;
}
