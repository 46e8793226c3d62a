/* The framework's allocator holds far more memory than was ever in use. */
#include "analyze/advise/rule.h"
#include "analyze/memory_peaks.h"

enum { MIB = 1 << 20, LEAST_SPARE_MIB = 1024 };

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const double least_share = 0.3;
    memory_peak_list peaks = find_memory_peaks(ledger->profile, ledger->device);
    array_each (peak, &peaks) {
        double reserved = (double)peak->most_reserved.reserved / MIB;
        double allocated = (double)peak->most_allocated.allocated / MIB;
        if (peak->pool != POOL_FRAMEWORK || allocated <= 0 ||
            reserved - allocated < MAX(LEAST_SPARE_MIB, least_share * reserved))
            continue;
        count_case(tally, (struct interval){peak->most_reserved.time, peak->most_reserved.time}, 0);
        return format_text(
            "It reserves %.0f MB, and at most %.0f MB are allocated at once: %s is spare, unless "
            "it was needed before the capture. This costs memory, not time.",
            reserved, allocated, share_text(reserved - allocated, reserved));
    }
    return NULL;
}

const struct advice_rule FRAGMENTATION_RULE = {
    .name = "fragmentation",
    .title = "The allocator reserves much more memory than is used",
    .remedy = "Set PYTORCH_NPU_ALLOC_CONF=expandable_segments:True, and pad varying shapes to a "
              "few sizes.",
    .subject = OF_MEMORY,
    .needs = HAS_MEMORY,
    .check = check,
};
