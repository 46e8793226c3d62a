/* The device waits for its next batch: idle under PyTorch's loader, or inside GetNext. */
#include "analyze/advise/rule.h"

static const char *obstacle(const struct ledger *ledger)
{
    return ledger->roles & ROLE_NEXT_BATCH ? NULL : describe_lack(ledger->profile, HAS_OPERATORS);
}

static double judge(const struct ledger *ledger, const struct ledger_run *run)
{
    (void)ledger;
    return run->role == ROLE_NEXT_BATCH;
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const struct framework *framework = &ledger->profile->framework;
    if (ledger->roles & ROLE_NEXT_BATCH && claim_kernels(ledger, tally, judge))
        return format_text("%s of GetNext %s.", counted((double)tally->count, "run"),
                           kernel_time_taken(ledger, tally));
    bool *loads = memory_zeroed(framework->labels.count, sizeof *loads);
    interval_list spans = {0};
    for (uint32_t i = 0; i < framework->labels.count; i++)
        loads[i] = starts_with(profile_text(ledger->profile, framework->labels.at[i].name),
                               "enumerate(DataLoader)");
    array_each (range, &framework->operators)
        if (loads[range->label])
            array_push(&spans, on_device(ledger, range->span));
    claim_idle(ledger, tally, &spans);
    return idle_during(tally, "DataLoader call");
}

const struct advice_rule DATA_LOADING_RULE = {
    .name = "data-loading",
    .title = "The device waits for its input",
    .remedy = "Raise the DataLoader's num_workers and prefetch_factor, set pin_memory=True and "
              "persistent_workers=True, and read from a local disk. In MindSpore, raise "
              "num_parallel_workers.",
    .subject = OF_HOST,
    .obstacle = obstacle,
    .check = check,
};
