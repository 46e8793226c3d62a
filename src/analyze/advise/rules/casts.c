/* Conversions between data types. */
#include "analyze/advise/rule.h"

const struct advice_rule CASTS_RULE = {
    .name = "casts",
    .title = "Tensors change their type often",
    .remedy = "Keep weights and activations in the type that computes them, as with "
              "model.to(torch.bfloat16), and look for .float() and .to() in the forward pass. The "
              "loss and the master weights may need their float32.",
    .subject = OF_KERNELS,
    .may_be_intended = true,
    .check = claim_glue,
    .roles = ROLE_CAST,
};
