/* Slow matmuls whose rows do not fill whole tiles of the cube. */
#include "analyze/advise/rule.h"

enum { LEAST_NS = 50000, TILE = 16, LEAST_AXIS = 64 };

/* 0 if there is none. */
static uint32_t unaligned_axis(const struct ledger *ledger, const struct ledger_run *run)
{
    const struct kernel *kernel = kernel_of_run(ledger, run);
    tensor_list inputs = tensors_of(&ledger->profile->tensors, kernel->inputs);
    tensor_list outputs = tensors_of(&ledger->profile->tensors, kernel->outputs);
    if (inputs.count < 2 || !outputs.count)
        return 0;
    const struct tensor *matrices[] = {&inputs.at[0], &inputs.at[1], outputs.at};
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        uint32_t count = matrices[i]->dimension_count;
        uint32_t axis = count < 2 ? 0 : matrices[i]->dimensions[count - 1];
        if (axis != DYNAMIC_DIMENSION && axis > LEAST_AXIS && axis % TILE)
            return axis;
    }
    return 0;
}

static double judge(const struct ledger *ledger, const struct ledger_run *run)
{
    const double most_needed = 0.6;
    if (!(run->role & (ROLE_MATMUL | ROLE_BATCH_MATMUL)) || time_of_run(ledger, run) < LEAST_NS ||
        !unaligned_axis(ledger, run))
        return 0;
    double needed = share_needed(ledger, run);
    return needed < most_needed ? 1 - needed : 0;
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const struct ledger_run *worst = claim_kernels(ledger, tally, judge);
    return !worst ? NULL
                  : format_text("%s %s. Most goes to %s, where %u is no multiple of %d.",
                                counted((double)tally->count, "slow matmul"),
                                kernel_time_taken(ledger, tally), describe_run(ledger, worst),
                                unaligned_axis(ledger, worst), TILE);
}

const struct advice_rule UNALIGNED_SHAPES_RULE = {
    .name = "unaligned-shapes",
    .title = "Matmuls have an inner axis that is not aligned",
    .remedy =
        "Pad that axis, such as the vocabulary or the sequence, to a multiple of 16 elements, and "
        "better of 256, with torch.nn.functional.pad or in the model's configuration.",
    .subject = OF_KERNELS,
    .needs = HAS_SHAPES,
    .obstacle = lack_of_peaks,
    .check = check,
};
