/* msprof-parse report PATH... --html FILE */
#include "pipeline/report.h"
#include "cli/answering.h"
#include "cli/selection.h"
#include "pipeline/cluster.h"

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {0};
    const char *html = NULL;
    double percent = DEFAULT_THRESHOLD;
    const struct option_spec options[] = {
        {"--html=FILE", "the page to write", .given = &html},
        FORMAT_OPTION(&presentation, "of the verdict: table (default), csv, json or markdown"),
        THRESHOLD_OPTION(&percent),
        WINDOW_OPTIONS,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER) ||
        (!html && !usage_error(call, "expected --html FILE")))
        return call->exit_code;
    struct answer *answer = write_report(&call->inputs, html, percent);
    if (answer && presentation.format != FORMAT_CSV)
        answer->tables.count = 0;
    return present_answer(call, &presentation, answer);
}

const struct command REPORT_COMMAND = {.name = "report",
                                       .operands = "PATH... --html FILE",
                                       .purpose =
                                           "Write one self-contained page about a capture or a job",
                                       .run = run};
