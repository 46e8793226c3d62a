/* silu(gate) * up. The projection of `up` may run in between, and is not claimed. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

static bool take_silu(struct kernel_walk *walk)
{
    return walk->first->role == ROLE_SILU || take_next(walk, ROLE_MUL);
}

static bool match(struct kernel_walk *walk)
{
    if (!take_silu(walk))
        return false;
    struct kernel_walk gated = *walk, projected = *walk;
    if (take_next(&gated, ROLE_MUL)) {
        *walk = gated;
        walk->result = walk->last;
        take_adjacent_previous(walk, ROLE_SLICE);
        return true;
    }
    return take_next(&projected, ROLE_MATMUL) && take_next(&projected, ROLE_MUL);
}

const struct advice_rule UNFUSED_SWIGLU_RULE = {
    .name = "unfused-swiglu",
    .title = "SwiGLU runs as separate kernels",
    .remedy = "Join the gate and up projections into one matmul, and call torch_npu.npu_swiglu on "
              "its result.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLE_SILU | ROLE_SIGMOID,
    .match = match,
};
