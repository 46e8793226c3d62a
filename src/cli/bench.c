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

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct bench_request request = {.limit_percent = NAN};
    const char *html = NULL;
    const struct option_spec options[] = {
        {"--kernel=PATTERN", "only kernels whose name or type holds this; * is any text",
         .given = &request.kernel},
        {"--warmup=N", "drop the first N calls (default: a slow start)",
         .is_given = &request.has_warmup, .whole = &request.warmup, .most = UINT32_MAX},
        {"--match=TEMPLATE", "turn labels into columns, as in '{impl}_b{batch}'",
         .given = &request.match},
        {"--baseline=LABEL", "compare with this row, or each with its like: impl=torch",
         .given = &request.baseline},
        {"--fail-above=PERCENT", "exit 4 if a row is that much slower than its baseline",
         .real = &request.limit_percent},
        {"--html=FILE", "also write one self-contained page", .given = &html},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER) ||
        (!isnan(request.limit_percent) && !request.baseline &&
         !usage_error(call, "--fail-above needs --baseline")))
        return call->exit_code;
    const struct answer *answer = answer_bench(&call->inputs, &request);
    if (request.misuse) {
        usage_error(call, "%s", request.misuse);
        return call->exit_code;
    }
    if (!answer)
        return EXIT_NOTHING;
    print_aside(&presentation, answer, &request);
    enum exit_code code = present_answer(call, &presentation, answer);
    if (code == EXIT_USAGE)
        return code;
    if (request.judged_nothing)
        print_problem(SEVERITY_ERROR,
                      "--fail-above has nothing to judge: no row has a ratio to another");
    bool written = !html || write_bench_page(&call->inputs, answer, html);
    return written && !request.judged_nothing ? code : EXIT_NOTHING;
}

const struct command BENCH_COMMAND = {
    .name = "bench",
    .operands = "PATH...",
    .purpose = "Compare the time of a call across kernel benchmarks and sweeps",
    .run = run};
