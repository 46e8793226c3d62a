/* msprof-parse diff BASE NEW */

#include "pipeline/diff.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"

enum { ROWS_ON_SCREEN = 15 };

/* The verdict heads a table for people; with other output it would be lost. */
static void print_aside(const struct presentation *presentation, const struct diff *diff)
{
    if (presentation->format == FORMAT_TABLE && !presentation->table)
        return;
    for (uint32_t i = 0; diff->failed && i < diff->answer.verdict.count - diff->warnings.count; i++)
        if (!list_holds(&diff->answer.caveats, diff->answer.verdict.at[i]))
            print_problem(SEVERITY_ERROR, diff->answer.verdict.at[i]);
}

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct gates gates = {NAN, NAN, 0.5};
    const char *html = NULL;
    const struct option_spec options[] = {
        {"--fail-above=PERCENT", "exit 4 if time per step, or else kernel time, grew more",
         .real = &gates.whole},
        {"--fail-op-above=PERCENT", "exit 4 if a single operator grew more",
         .real = &gates.single_operator},
        {"--noise-floor=PERCENT", "of the whole: smaller changes never fail (default 0.5)",
         .real = &gates.noise_floor},
        {"--html=FILE", "also write one self-contained page, with before beside after",
         .given = &html},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 2, 2))
        return call->exit_code;
    call->inputs.problems = html ? table_create("problems", "severity,message") : NULL;
    const struct diff *diff = compare_inputs(&call->inputs, gates);
    if (!diff)
        return EXIT_NOTHING;
    print_aside(&presentation, diff);
    enum exit_code code = present_answer(call, &presentation, &diff->answer);
    if (code == EXIT_USAGE || !html || write_diff_page(&call->inputs, diff, gates, html))
        return code;
    return EXIT_NOTHING;
}

const struct command DIFF_COMMAND = {
    .name = "diff",
    .operands = "BASE NEW",
    .purpose = "Rank what changed between two captures, jobs or saved summaries, and gate on it",
    .run = run};
