/* msprof-parse cluster PATH... */
#include "pipeline/cluster.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"

enum { ROWS_ON_SCREEN = 16 };

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    const char *given_threshold = NULL, *fail = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        THRESHOLD_OPTION(&given_threshold),
        {"fail-on-slow", 0, NULL, "exit 4 if a rank is slow", &fail},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &CLUSTER_COMMAND};
    double threshold = DEFAULT_THRESHOLD;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_real(&call, "speed-threshold", given_threshold, &threshold) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    return present_answer(&call, &presentation, answer_cluster(&call.inputs, threshold, fail));
}

const struct command CLUSTER_COMMAND = {
    "cluster", "PATH...",
    "Name a job's slow ranks and the cause, from captures, summaries or exported files", run};
