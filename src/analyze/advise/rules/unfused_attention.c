/* softmax(q k * scale + mask) v. Plain matmuls around a softmax are a router or a classifier. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

enum {
    MOST_BETWEEN = 8,
    ROLES_ON_SCORES = ROLES_OF_PRODUCT | ROLE_DIV | ROLE_ADD | ROLE_AXPY | ROLE_MASKING,
};

static bool match(struct kernel_walk *walk)
{
    for (unsigned i = 0; i < MOST_BETWEEN; i++) {
        take_previous(walk, ROLES_ON_SCORES | ROLE_TRIANGLE);
        take_next(walk, ROLES_ON_SCORES);
    }
    if (!take_previous(walk, ROLE_BATCH_MATMUL) || !take_next(walk, ROLE_BATCH_MATMUL))
        return false;
    walk->result = walk->last;
    return true;
}

const struct advice_rule UNFUSED_ATTENTION_RULE = {
    .name = "unfused-attention",
    .title = "Attention runs as two matmuls around a softmax",
    .remedy = "Call torch_npu.npu_fusion_attention, or torch_npu.npu_fused_infer_attention_score "
              "for inference. In transformers, set attn_implementation='sdpa'.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLE_SOFTMAX,
    .match = match,
};
