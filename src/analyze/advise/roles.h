/* What a kernel does, whichever way a framework, a CANN version or a profiling level spells it. */
#pragma once

#include "model/profile.h"

enum role {
    ROLE_OTHER = 0,
    ROLE_CAST = 1 << 0,
    ROLE_TRANSPOSE = 1 << 1, /* and other copies into a new layout */
    ROLE_FORMAT = 1 << 2,
    ROLE_SLICE = 1 << 3,
    ROLE_BROADCAST = 1 << 4, /* and other changes of shape alone */
    ROLE_FILL = 1 << 5,
    ROLE_CONCAT = 1 << 6,
    ROLE_MUL = 1 << 7,
    ROLE_SCALE = 1 << 8, /* known to multiply by a scalar */
    ROLE_DIV = 1 << 9,
    ROLE_ADD = 1 << 10,
    ROLE_SUB = 1 << 11,
    ROLE_AXPY = 1 << 12,
    ROLE_ADDCMUL = 1 << 13,
    ROLE_NEG = 1 << 14,
    ROLE_POWER = 1 << 15,
    ROLE_SQRT = 1 << 16,
    ROLE_RSQRT = 1 << 17,
    ROLE_MEAN = 1 << 18,
    ROLE_SUM = 1 << 19,
    ROLE_SILU = 1 << 20,
    ROLE_SIGMOID = 1 << 21,
    ROLE_SOFTMAX = 1 << 22,
    ROLE_MASKING = 1 << 23, /* comparisons, selections and dropout */
    ROLE_TRIANGLE = 1 << 24,
    ROLE_SINUSOID = 1 << 25,
    ROLE_MATMUL = 1 << 26,
    ROLE_BATCH_MATMUL = 1 << 27,
    ROLE_ATTENTION = 1 << 28,
    ROLE_NEXT_BATCH = 1 << 29,

    /* They compute nothing, and frameworks put them anywhere. */
    ROLES_OF_GLUE =
        ROLE_CAST | ROLE_TRANSPOSE | ROLE_FORMAT | ROLE_SLICE | ROLE_BROADCAST | ROLE_FILL,
    ROLES_OF_PRODUCT = ROLE_MUL | ROLE_SCALE,
};

enum role role_of_kernel(const struct profile *profile, const struct kernel *kernel);
