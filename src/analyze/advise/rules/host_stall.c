/* Long gaps in which the host launched nothing, for no cause that another rule knows. */
#include "analyze/advise/rule.h"

enum { LEAST_WITHOUT_STEPS = 3 };

static const char *obstacle(const struct ledger *ledger)
{
    return ledger->knows_launches ? NULL
                                  : "no launch times (use a raw capture with its host folder)";
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans = {0};
    array_each (gap, &ledger->gaps)
        if (gap->cause == GAP_LATE_LAUNCH &&
            set_length_within(&ledger->idle, gap->span) >= LONG_GAP_NS)
            array_push(&spans, gap->span);
    claim_idle(ledger, tally, &spans);
    if (tally->count < (ledger->device->numbered_steps.count ? 1 : LEAST_WITHOUT_STEPS))
        return NULL;
    return format_text(
        "In %s of 1 ms or more, the host had launched nothing: %s in all, and %s in the longest.",
        counted((double)tally->count, "gap"), rough_ns(tally->time), rough_ns(tally->largest));
}

const struct advice_rule HOST_STALL_RULE = {
    .name = "host-stall",
    .title = "The host launches nothing for long stretches",
    .remedy = "Profile with with_stack=True to see what it runs there, and move that, such as "
              "logging or preparing input, to another thread. If it runs nothing, msprof-parse "
              "host shows what it waits for.",
    .subject = OF_HOST,
    .least_percent = 5,
    .obstacle = obstacle,
    .may_be_intended = true,
    .check = check,
};
