/* cos and sin of the same angles, again and again in one step. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

static bool match(struct kernel_walk *walk)
{
    take_next(walk, ROLE_SCALE);
    if (!take_next(walk, ROLE_SINUSOID))
        return false;
    take_adjacent_next(walk, ROLE_SCALE);
    take_adjacent_next(walk, ROLE_CAST);
    return true;
}

const struct advice_rule REPEATED_ROPE_TABLE_RULE = {
    .name = "repeated-rope-table",
    .title = "The cos and sin tables are computed again in every layer",
    .remedy =
        "Compute cos and sin once, in the type that the layers use, and pass them to every layer.",
    .subject = OF_KERNELS,
    .check = claim_repeats,
    .roles = ROLE_SINUSOID,
    .match = match,
};
