/* Device memory that is asked of the driver, or given back, while steps run. */
#include "analyze/advise/rule.h"

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans =
        spans_of_calls(ledger, "aclrtMalloc", "aclrtMallocAlign32", "aclrtMallocPhysical",
                       "aclMallocMemInner", "aclrtFree", "aclrtFreePhysical");
    claim_idle(ledger, tally, &spans);
    return idle_during(tally, "allocator call");
}

const struct advice_rule ALLOCATOR_CALLS_RULE = {
    .name = "allocator-calls",
    .title = "Device memory is allocated or freed inside steps",
    .remedy = "Remove torch.npu.empty_cache() from the loop, and set "
              "PYTORCH_NPU_ALLOC_CONF=expandable_segments:True. With AscendCL, reuse buffers.",
    .subject = OF_HOST,
    .needs = HAS_CALLS,
    .may_be_intended = true,
    .check = check,
};
