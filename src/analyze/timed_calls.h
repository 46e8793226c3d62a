/* A capture as a benchmark: the time of each call, and whether the calls can be taken together. */
#pragma once

#include "analyze/spread.h"
#include "model/profile.h"

#define DETECT_WARMUP UINT64_MAX

struct timed_calls {
    struct spread us; /* after the warm-up */
    uint32_t warmup;
    uint32_t kernels; /* that were selected */
    double kernels_per_call;
    bool is_whole;             /* several kernels that do not repeat, taken as one call */
    const char *kernel, *pipe; /* the one that took longest, or NULL */
    name_list warnings;        /* clauses */
};

/* `pattern` is as for find_iterations. */
struct timed_calls time_calls(const struct profile *profile, const struct device *device,
                              const char *pattern, uint64_t warmup);
