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

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct selection selection = {0};
    const char *whole = NULL, *single = NULL, *floor = NULL, *html = NULL, *jobs = NULL,
               *quiet = NULL;
    const struct option_spec options[] = {
        {"fail-above", 0, "PERCENT", "exit 4 if time per step, or else kernel time, grew more",
         &whole},
        {"fail-op-above", 0, "PERCENT", "exit 4 if a single operator grew more", &single},
        {"noise-floor", 0, "PERCENT", "of the whole: smaller changes never fail (default 0.5)",
         &floor},
        {"html", 0, "FILE", "also write one self-contained page, with before beside after", &html},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &DIFF_COMMAND};
    struct gates gates = {NAN, NAN, 0.5};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 2, 2) ||
        !option_real(&call, "fail-above", whole, &gates.whole) ||
        !option_real(&call, "fail-op-above", single, &gates.single_operator) ||
        !option_real(&call, "noise-floor", floor, &gates.noise_floor) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    call.inputs.problems = html ? table_create("problems", "severity,message") : NULL;
    const struct diff *diff = compare_inputs(&call.inputs, gates);
    if (!diff)
        return EXIT_NOTHING;
    print_aside(&presentation, diff);
    enum exit_code code = present_answer(&call, &presentation, &diff->answer);
    if (code == EXIT_USAGE || !html || write_diff_page(&call.inputs, diff, gates, html))
        return code;
    return EXIT_NOTHING;
}

const struct command DIFF_COMMAND = {
    "diff", "BASE NEW",
    "Rank what changed between two captures, jobs or saved summaries, and gate on it", run};
