/* msprof-parse cluster PATH... */
#include "pipeline/cluster.h"
#include "cli/answering.h"
#include "cli/selection.h"

enum { ROWS_ON_SCREEN = 16 };

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    double threshold = DEFAULT_THRESHOLD;
    bool fail = false;
    const struct option_spec options[] = {
        THRESHOLD_OPTION(&threshold),
        {"--fail-on-slow", "exit 4 if a rank is slow", .is_given = &fail},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER))
        return call->exit_code;
    return present_answer(call, &presentation, answer_cluster(&call->inputs, threshold, fail));
}

const struct command CLUSTER_COMMAND = {
    .name = "cluster",
    .operands = "PATH...",
    .purpose = "Name a job's slow ranks and the cause, from captures, summaries or exported files",
    .run = run};
