/* Long kernels that neither compute nor move data at anything like the chip's rate. */
#include "analyze/advise/rule.h"

enum { LEAST_NS = 100000 };

static double judge(const struct ledger *ledger, const struct ledger_run *run)
{
    const double most_needed = 0.25;
    double needed = time_of_run(ledger, run) < LEAST_NS ? 1 : share_needed(ledger, run);
    return needed < most_needed ? 1 - needed : 0;
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const struct ledger_run *worst = claim_kernels(ledger, tally, judge);
    return !worst ? NULL
                  : format_text("%s %s. Most goes to %s, which runs for %s where its FLOPs and "
                                "bytes need an estimated %s.",
                                counted((double)tally->count, "kernel"),
                                kernel_time_taken(ledger, tally), describe_run(ledger, worst),
                                rough_ns(time_of_run(ledger, worst)),
                                rough_ns(time_of_run(ledger, worst) * share_needed(ledger, worst)));
}

const struct advice_rule FAR_FROM_ROOF_RULE = {
    .name = "far-from-roof",
    .title = "Long kernels run far below the chip's peaks",
    .remedy = "See which pipe limits it with summary --by shape, or msprof op. A short last axis, "
              "a strided input and float32 on the cube are the usual causes.",
    .subject = OF_KERNELS,
    .needs = HAS_SHAPES,
    .least_percent = 3,
    .obstacle = lack_of_peaks,
    .check = check,
};
