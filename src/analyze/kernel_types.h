/* What kind of operator a kernel is, for answers. The vendor's files keep what was recorded. */
#pragma once

#include "model/profile.h"

/* The recorded type or, where there is none, as at level 0, the one that ends an aclnn kernel's
 * name. NULL if neither tells. It is an estimate if the kernel's `op_type` is TEXT_NA. */
const char *kernel_type(const struct profile *profile, const struct kernel *kernel);

/* The kind of core that it ran on, such as AI_CPU or MIX_AIC, in the same words at every level.
 * NULL if that is not known. */
const char *kernel_core(const struct profile *profile, const struct task *task);
