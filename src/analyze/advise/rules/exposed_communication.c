/* What is left of the time in which collectives run and no kernel does. */
#include "analyze/advise/rule.h"

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const char *worst = NULL;
    array_each (run, &ledger->collectives) {
        double largest = tally->largest;
        claim_exposed(tally, run, run->exposed);
        if (tally->largest > largest)
            worst = profile_text(ledger->profile, run->collective->name);
    }
    return !worst
               ? NULL
               : format_text(
                     "Nothing computes for %s of %s, and longest in %s (%s). %s",
                     rough_ns(tally->time), counted((double)tally->count, "collective"), worst,
                     rough_ns(tally->largest),
                     knows_waits(ledger)
                         ? "Long waits for other ranks are left out, as far as they were recorded."
                         : "Much of this may be waiting for other ranks, which is not recorded.");
}

const struct advice_rule EXPOSED_COMMUNICATION_RULE = {
    .name = "exposed-communication",
    .title = "Communication is not hidden behind computing",
    .remedy = "Start collectives early with async_op=True, and wait where the result is needed. "
              "For tensor parallelism, use torch_npu.npu_mm_all_reduce_base, "
              "npu_all_gather_base_mm and npu_mm_reduce_scatter_base. For a pipeline's sends and "
              "receives, use more micro-batches.",
    .subject = OF_COLLECTIVES,
    .least_percent = 10,
    .check = check,
};
