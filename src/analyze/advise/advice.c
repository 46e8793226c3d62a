#include "analyze/advise/advice.h"

#include "analyze/advise/rule.h"
#include "analyze/inferred_steps.h"
#include "base/sort.h"

#define LIST_RULE(id) &id##_RULE,
static const struct advice_rule *const RULES[] = {EACH_RULE(LIST_RULE)};

enum { LEAST_SAVING_NS = 20000, USUAL_PERCENT = 1, PERCENT_OF_KERNEL_TIME = 10 };

name_list rule_names(void)
{
    name_list names = {0};
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        array_push(&names, RULES[i]->name);
    return names;
}

static const char *obstacle_to(const struct advice_rule *rule, const struct ledger *ledger)
{
    const struct profile *profile = ledger->profile;
    if (rule->subject != OF_MEMORY && profile->provenance.has_no_tasks)
        return "these files list no kernels (use the raw capture, or kernel_details.csv)";
    if (rule->subject != OF_MEMORY && !ledger->runs.count && !ledger->device->collectives.count)
        return "no kernel was recorded";
    if (rule->subject == OF_COLLECTIVES && !ledger->device->collectives.count)
        return NULL;
    bool needs_starts = rule->subject == OF_HOST || rule->subject == OF_COLLECTIVES;
    const char *lack = describe_lack(profile, needs_starts ? HAS_START_TIMES : 0);
    if (lack)
        return lack;
    lack = describe_lack(profile, rule->needs);
    if (lack && profile->provenance.format && rule->needs & (HAS_CALLS | HAS_COMMUNICATION_DETAIL))
        return format_text("%s, at least not in these files (use the raw capture)", lack);
    return lack ? lack : rule->obstacle ? rule->obstacle(ledger) : NULL;
}

/* The saving is that of `steps` of the ledger's. */
static bool is_worth_telling(const struct advice_rule *rule, const struct ledger *ledger,
                             double saving, uint32_t steps)
{
    double percent = rule->least_percent > 0 ? rule->least_percent : USUAL_PERCENT;
    double in_all = saving / steps * ledger->steps;
    return saving / steps >= LEAST_SAVING_NS &&
           (100 * in_all >= percent * ledger->counted_time ||
            (rule->subject == OF_KERNELS &&
             100 * in_all >= PERCENT_OF_KERNEL_TIME * ledger->counted_kernel_time));
}

static void apply(const struct advice_rule *rule, struct ledger *ledger, struct advice *advice)
{
    const char *obstacle = obstacle_to(rule, ledger);
    if (obstacle) {
        array_push(&advice->skipped, (struct skipped_check){rule->name, obstacle});
        return;
    }
    struct tally tally = {.rule = rule, .look = NO_SPAN};
    const char *evidence =
        rule->may_be_intended && ledger->is_benchmark ? NULL : rule->check(ledger, &tally);
    if (!evidence || (rule->subject != OF_MEMORY &&
                      !is_worth_telling(rule, ledger, tally.saving, ledger->steps)))
        return;
    if (rule->subject == OF_HOST && ledger->steps > 1 &&
        !is_worth_telling(rule, ledger, tally.later_saving, ledger->steps - 1)) {
        say(&advice->notes, "Taken for warm-up: %s of %s, nearly all in the first step.",
            rough_ns(tally.saving), rule->name);
        return;
    }
    bool has_times = profile_has(ledger->profile, HAS_START_TIMES);
    array_push(&advice->findings,
               (struct finding){.rule = rule->name,
                                .title = rule->title,
                                .remedy = rule->remedy,
                                .evidence = evidence,
                                .count = tally.count,
                                .time_us = tally.time / NS_PER_US,
                                .saving_us = tally.saving / NS_PER_US / ledger->steps,
                                .look = has_times ? tally.look : NO_SPAN});
}

DEFINE_ORDER(saves_more, struct finding, a->saving_us > b->saving_us)

struct advice advise_device(const struct profile *profile, struct device *device,
                            struct given_peaks given)
{
    infer_steps(profile, device);
    struct ledger ledger = open_ledger(profile, device, given);
    struct advice advice = {.device = device,
                            .kernels = ledger.runs.count,
                            .steps = device->numbered_steps.count,
                            .steps_are_inferred = device->step_source == STEPS_INFERRED,
                            .kernel_us = ledger.kernel_time / NS_PER_US,
                            .step_us = ledger.counted_time / NS_PER_US / ledger.steps};
    if (ledger.is_benchmark)
        array_push(&advice.notes, "Taken for a benchmark of a few kernels, in which gaps, "
                                  "synchronization, copies and casts are intended.");
    if (ledger.runs.count && !profile_has(profile, HAS_START_TIMES))
        array_push(&advice.notes, "Without start times, kernels are taken in the order of the "
                                  "file, and a step is the sum of its kernels.");
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        apply(RULES[i], &ledger, &advice);
    array_sort(&advice.findings, saves_more);
    close_ledger(&ledger);
    return advice;
}
