/* Copies that only put a tensor's elements in another order. */
#include "analyze/advise/rule.h"

const struct advice_rule TRANSPOSES_RULE = {
    .name = "transposes",
    .title = "Tensors are often transposed or copied",
    .remedy = "Keep one layout: remove permute().contiguous() pairs, store weights as they are "
              "used, and give attention the input_layout (such as BSND) that its inputs have.",
    .subject = OF_KERNELS,
    .may_be_intended = true,
    .check = claim_glue,
    .roles = ROLE_TRANSPOSE,
};
