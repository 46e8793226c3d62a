/* triu(ones(n, n)), or the like, again and again in one step. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

static bool match(struct kernel_walk *walk)
{
    if (!take_previous(walk, ROLE_FILL))
        return false;
    take_adjacent_next(walk, ROLE_CAST);
    return true;
}

const struct advice_rule REPEATED_MASK_RULE = {
    .name = "repeated-mask",
    .title = "The attention mask is rebuilt in every layer",
    .remedy = "Build the mask once, keep it with register_buffer, and pass it to every layer. If "
              "scaled_dot_product_attention(is_causal=True) builds it, call "
              "torch_npu.npu_fusion_attention with your own atten_mask.",
    .subject = OF_KERNELS,
    .check = claim_repeats,
    .roles = ROLE_TRIANGLE,
    .match = match,
};
