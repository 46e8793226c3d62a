/* msprof-parse bench PATH... */
#include <math.h>

#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"
#include "pipeline/bench.h"

enum { ROWS_ON_SCREEN = 100 };

/* A single table has no place for the verdict. */
static void print_aside(const struct presentation *presentation, const struct answer *answer,
                        const struct bench_request *request)
{
    if (presentation->format == FORMAT_TABLE && !presentation->table)
        return;
    if (answer->gate == GATE_FAILED)
        print_problem(SEVERITY_ERROR, answer->verdict.at[0]);
    array_each (warning, &request->warnings)
        print_problem(SEVERITY_WARNING, *warning);
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    struct bench_request request = {.limit_percent = NAN};
    const char *warmup = NULL, *limit = NULL, *html = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"kernel", 0, "PATTERN", "only kernels whose name or type holds this; * is any text",
         &request.kernel},
        {"warmup", 0, "N", "drop the first N calls (default: a slow start)", &warmup},
        {"match", 0, "TEMPLATE", "turn labels into columns, as in '{impl}_b{batch}'",
         &request.match},
        {"baseline", 0, "LABEL", "compare with this row, or each with its like: impl=torch",
         &request.baseline},
        {"fail-above", 0, "PERCENT", "exit 4 if a row is that much slower than its baseline",
         &limit},
        {"html", 0, "FILE", "also write one self-contained page", &html},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &BENCH_COMMAND};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_unsigned(&call, "warmup", warmup, 0, UINT32_MAX, &request.warmup) ||
        !option_real(&call, "fail-above", limit, &request.limit_percent) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    if (limit && !request.baseline) {
        usage_error(&call, "--fail-above needs --baseline");
        return call.exit_code;
    }
    be_quiet(quiet);
    request.has_warmup = warmup != NULL;
    const struct answer *answer = answer_bench(&call.inputs, &request);
    if (request.misuse) {
        usage_error(&call, "%s", request.misuse);
        return call.exit_code;
    }
    if (!answer)
        return EXIT_NOTHING;
    print_aside(&presentation, answer, &request);
    enum exit_code code = present_answer(&call, &presentation, answer);
    if (code == EXIT_USAGE)
        return code;
    if (request.judged_nothing)
        print_problem(SEVERITY_ERROR,
                      "--fail-above has nothing to judge: no row has a ratio to another");
    bool written = !html || write_bench_page(&call.inputs, answer, html);
    return written && !request.judged_nothing ? code : EXIT_NOTHING;
}

const struct command BENCH_COMMAND = {
    "bench", "PATH...", "Compare the time of a call across kernel benchmarks and sweeps", run};
