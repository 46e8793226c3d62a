/* TransData, between the usual layouts and those of the cube cores. */
#include "analyze/advise/rule.h"

const struct advice_rule FORMAT_CHANGES_RULE = {
    .name = "format-changes",
    .title = "Tensors change their format often",
    .remedy = "Set torch_npu.npu.config.allow_internal_format = False, or convert constant weights "
              "once with torch_npu.npu_format_cast.",
    .subject = OF_KERNELS,
    .may_be_intended = true,
    .check = claim_glue,
    .roles = ROLE_FORMAT,
};
