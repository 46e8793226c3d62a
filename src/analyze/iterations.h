/* Iterations, inferred from the repetition of a device's kernels. */
#pragma once

#include "model/profile.h"

struct iterations {
    index_array kernels; /* the tasks that were looked at */
    index_array bounds;  /* among those: where each iteration starts, then where the last ends */
    uint32_t irregular;  /* iterations whose kernels differ from the usual ones */
    uint32_t layers;     /* if there are none because what repeats is the layers of one pass */
};

/* Looks at the kernels whose name or type holds the shell pattern, in any case; NULL for all. */
struct iterations find_iterations(const struct profile *profile, const struct device *device,
                                  const char *pattern);

static inline uint32_t count_iterations(const struct iterations *iterations)
{
    return iterations->bounds.count ? iterations->bounds.count - 1 : 0;
}

/* In all of them; the rest are the prologue and the epilogue. */
static inline uint32_t kernels_in_iterations(const struct iterations *iterations)
{
    const index_array *bounds = &iterations->bounds;
    return bounds->count ? *array_last(bounds) - bounds->at[0] : 0;
}

/* What was found and what was left out, or why there are none: a clause without a full stop. */
const char *describe_iterations(const struct iterations *iterations);
