/* What a summary keeps of a device's communication, so that ranks can be compared later. */
#pragma once

#include "model/profile.h"

/* Of each group. Every rank picks the same ones, by their names. */
enum { ARRIVALS_KEPT = 128 };

struct exchanges {
    struct table *groups, *arrivals, *links;
    double waited, *waited_in_step; /* nanoseconds; NAN at level 0 */
};

struct exchanges measure_exchanges(const struct profile *profile, const struct device *device);
