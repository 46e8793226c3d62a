/* What is left of the time in which collectives run and no kernel does. */
#include "analyze/advise/rule.h"

static const char *check(struct ledger *ledger, struct tally *tally)
{
    array_each (run, &ledger->collectives)
        claim_exposed(tally, run, run->exposed);
    return !tally->count
               ? NULL
               : format_text("Nothing computes for %s of %s, apart from what other findings cover. "
                             "The longest stretch is %s.",
                             rough_ns(tally->time), counted((double)tally->count, "collective"),
                             rough_ns(tally->largest));
}

const struct advice_rule EXPOSED_COMMUNICATION_RULE = {
    .name = "exposed-communication",
    .title = "Communication is not hidden behind computing",
    .remedy = "Start collectives early with async_op=True, and wait where the result is needed. "
              "For tensor parallelism, use torch_npu.npu_mm_all_reduce_base, "
              "npu_all_gather_base_mm and npu_mm_reduce_scatter_base.",
    .subject = OF_COLLECTIVES,
    .least_percent = 10,
    .check = check,
};
