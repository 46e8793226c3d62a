/* msprof-parse advise PATH... */
#include "pipeline/advise.h"
#include "base/words.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "cli/selection.h"

enum { FINDINGS_ON_SCREEN = 10 };

static bool option_rules(struct invocation *call, const char *text, name_list *rules)
{
    name_list known = gate_words();
    *rules = split_list(text, ", ");
    if (text && !rules->count)
        return usage_error(call, "--fail-on needs the names of rules, or " ANY_RULE);
    array_each (rule, rules) {
        if (list_holds(&known, *rule))
            continue;
        const char *meant = closest_word(*rule, &known);
        if (meant)
            return usage_error(call, "--fail-on: no rule is called '%s'; did you mean %s?", *rule,
                               meant);
        struct buffer all = {0};
        array_each (word, &known)
            put_format(&all, "%s%s", all.size ? ", " : "", *word);
        return usage_error(call, "--fail-on: no rule is called '%s'; choose from %s", *rule,
                           buffer_text(&all));
    }
    return true;
}

static enum exit_code run(int argc, char **argv)
{
    struct presentation presentation = {.top = FINDINGS_ON_SCREEN};
    struct selection selection = {0};
    struct advise_request request = {0};
    const char *fail_on = NULL, *tflops = NULL, *bandwidth = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"fail-on", 0, "RULE,...", "exit with 4 if one of these rules, or any, has a finding",
         &fail_on},
        PRESENTATION_OPTIONS(&presentation),
        {"peak-tflops", 0, "N", "the chip's peak for 16-bit matrices (default: from the capture)",
         &tflops},
        {"peak-bandwidth", 0, "N", "the peak of its memory, in GB/s (default: by the chip)",
         &bandwidth},
        WINDOW_OPTIONS(&selection),
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &ADVISE_COMMAND};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_rules(&call, fail_on, &request.fail_on) ||
        !option_real(&call, "peak-tflops", tflops, &request.peak_tflops) ||
        !option_real(&call, "peak-bandwidth", bandwidth, &request.peak_gb_per_s) ||
        !option_presentation(&call, &presentation) || !option_selection(&call, &selection) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    request.most_told = presentation.top_given ? presentation.top : FINDINGS_ON_SCREEN;
    return present_answer(&call, &presentation, answer_advise(&call.inputs, &request));
}

const struct command ADVISE_COMMAND = {
    "advise", "PATH...", "Say what to change, ranked by the time that it could save", run};
