/* The work of one run of a kernel, from its type and its tensors. */
#pragma once

#include "model/profile.h"

/* How a cube core multiplies, which decides its peak. */
enum precision {
    PRECISION_UNKNOWN,
    PRECISION_4_BIT,
    PRECISION_8_BIT,
    PRECISION_16_BIT,
    PRECISION_HF32,
    PRECISION_FP32,
    PRECISIONS
};

struct kernel_cost {
    double flops; /* a multiply-add is two; NAN if not known */
    double bytes; /* each tensor once; NAN if not known */
    bool on_cube; /* a matmul, a convolution or attention, even if its FLOPs are not known */
    enum precision precision;
    const char *assumption; /* what makes the FLOPs an estimate, or NULL */
};

struct kernel_cost cost_of_kernel(const struct profile *profile, const struct kernel *kernel);
