/* msprof-parse verify PATH... */
#include "pipeline/verify.h"
#include "cli/answering.h"

enum { ROWS_ON_SCREEN = 60 };

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    const struct option_spec options[] = {
        PRESENTATION_OPTIONS(&presentation), JOBS_OPTION, QUIET_OPTION, {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER))
        return call->exit_code;
    return present_answer(call, &presentation, answer_verify(&call->inputs));
}

const struct command VERIFY_COMMAND = {
    .name = "verify",
    .operands = "PATH...",
    .purpose = "Compare CANN's own export of each capture with ours, and write nothing",
    .run = run};
