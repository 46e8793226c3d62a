/* (x - mean(x)) / sqrt(mean((x - mean(x))^2) + eps) * weight + bias */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

static bool match(struct kernel_walk *walk)
{
    if (!take_next(walk, ROLE_SUB) || !take_next(walk, ROLE_POWER | ROLE_MUL) ||
        !take_next(walk, ROLE_MEAN))
        return false;
    take_next(walk, ROLE_SUB); /* x - mean(x) is often written twice */
    if (!take_next(walk, ROLE_ADD) || !take_next(walk, ROLE_SQRT | ROLE_RSQRT))
        return false;
    take_next(walk, ROLE_SUB);
    if (!take_next(walk, ROLE_DIV | ROLE_MUL))
        return false;
    walk->result = walk->last;
    if (take_next(walk, ROLE_MUL))
        take_next(walk, ROLE_ADD);
    return true;
}

const struct advice_rule UNFUSED_LAYER_NORM_RULE = {
    .name = "unfused-layer-norm",
    .title = "LayerNorm runs as separate kernels",
    .remedy = "Call torch.nn.functional.layer_norm, or torch_npu.npu_add_layer_norm to take in the "
              "residual's addition too.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLE_MEAN,
    .match = match,
};
