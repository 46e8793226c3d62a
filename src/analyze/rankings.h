/* Durations grouped and ranked by their total, with medians. */
#pragma once

#include "model/profile.h"

struct operator_rankings {
    struct table *by_name, *by_type, *by_shape;
    int64_t kernels;
    double total_us;
};

struct operator_rankings rank_operators(const struct profile *profile, const struct device *device);
struct table *rank_collectives(const struct profile *profile, const struct device *device);
