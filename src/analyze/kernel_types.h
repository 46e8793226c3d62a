/* What kind of operator a kernel is, for answers. The vendor's files keep what was recorded. */
#pragma once

#include "model/profile.h"

/* The recorded type or, where there is none, as at level 0, the one that ends an aclnn kernel's
 * name. NULL if neither tells. It is an estimate if the kernel's `op_type` is TEXT_NA. */
const char *kernel_type(const struct profile *profile, const struct kernel *kernel);

/* The kind of core that it ran on, such as AI_CPU or MIX_AIC, in the same words at every level.
 * NULL if that is not known. */
const char *kernel_core(const struct profile *profile, const struct task *task);

/* A collective's type, as a place in `types`. At level 0 it has none, but its name is the type, a
 * group and two counts. */
uint32_t intern_collective_type(const struct profile *profile, const struct collective *collective,
                                struct interner *types);
