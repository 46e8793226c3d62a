/* msprof-parse advise PATH... */
#include "pipeline/advise.h"
#include "base/names.h"
#include "base/words.h"
#include "cli/answering.h"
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
        return usage_error(call, "--fail-on: no rule is called '%s'; choose from %s", *rule,
                           join_names(&known, ", "));
    }
    return true;
}

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = FINDINGS_ON_SCREEN};
    struct advise_request request = {0};
    const char *fail_on = NULL;
    const struct option_spec options[] = {
        {"--fail-on=RULE,...", "exit with 4 if one of these rules, or any, has a finding",
         .given = &fail_on},
        PRESENTATION_OPTIONS(&presentation),
        PEAK_OPTIONS(&request),
        WINDOW_OPTIONS,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 1, ANY_NUMBER) ||
        !option_rules(call, fail_on, &request.fail_on))
        return call->exit_code;
    request.most_told = presentation.top;
    return present_answer(call, &presentation, answer_advise(&call->inputs, &request));
}

const struct command ADVISE_COMMAND = {
    .name = "advise",
    .operands = "PATH...",
    .purpose = "Say what to change, ranked by the time that it could save",
    .run = run};
