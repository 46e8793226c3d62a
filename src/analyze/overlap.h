/* What a device was doing at each moment. */
#pragma once

#include "analyze/intervals.h"
#include "model/profile.h"

/* The numbers are those of the timeline's threads and of the database. */
enum activity { COMPUTING, COMMUNICATING, EXPOSED_COMMUNICATION, FREE, ACTIVITIES };

struct overlap {
    interval_list sets[ACTIVITIES];
};

struct overlap measure_overlap(const struct profile *profile, const struct device *device);
