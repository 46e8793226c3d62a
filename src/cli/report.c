/* msprof-parse report PATH... --html FILE */
#include "pipeline/report.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"
#include "pipeline/cluster.h"

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {0};
    struct selection selection = {0};
    const char *html = NULL, *threshold = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {{"html", 0, "FILE", "the page to write", &html},
                                          {"format", 0, "FORMAT",
                                           "of the verdict: table (default), csv, json or markdown",
                                           &presentation.format_given},
                                          THRESHOLD_OPTION(&threshold),
                                          WINDOW_OPTIONS(&selection),
                                          JOBS_OPTION(&jobs),
                                          QUIET_OPTION(&quiet),
                                          {0}};
    struct invocation call = {.command = &REPORT_COMMAND};
    double percent = DEFAULT_THRESHOLD;
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        (!html && !usage_error(&call, "expected --html FILE")) ||
        !option_real(&call, "speed-threshold", threshold, &percent) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct answer *answer = write_report(&call.inputs, html, percent);
    if (answer && presentation.format != FORMAT_CSV)
        answer->tables.count = 0;
    return present_answer(&call, &presentation, answer);
}

const struct command REPORT_COMMAND = {
    "report", "PATH... --html FILE", "Write one self-contained page about a capture or a job", run};
