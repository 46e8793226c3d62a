/* msprof-parse verify PATH... */
#include "pipeline/verify.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"

enum { ROWS_ON_SCREEN = 60 };

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    const char *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        PRESENTATION_OPTIONS(&presentation), JOBS_OPTION(&jobs), QUIET_OPTION(&quiet), {0}};
    struct invocation call = {.command = &VERIFY_COMMAND};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_presentation(&call, &presentation) || !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    return present_answer(&call, &presentation, answer_verify(&call.inputs));
}

const struct command VERIFY_COMMAND = {
    "verify", "PATH...", "Compare CANN's own export of each capture with ours, and write nothing",
    run};
