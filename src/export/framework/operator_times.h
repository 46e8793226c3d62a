/* The time of each run of a framework's operator, by itself and with its children. */
#pragma once

#include "model/profile.h"

enum { ANY_CORE, CUBE_CORE, CORE_FILTERS };

struct operator_time {
    double own[CORE_FILTERS], total[CORE_FILTERS]; /* microseconds on the device */
    int64_t own_on_host;                           /* nanoseconds */
    instant children_end;
};

/* One for each of the framework's operators. */
struct operator_time *measure_operators(const struct profile *profile);
