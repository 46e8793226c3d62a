/* Durations summed by name. */
#pragma once

#include "model/profile.h"

/* All in microseconds. Deviations from the first value keep a small variance exact. */
struct statistic {
    text_id name;
    uint32_t class;
    int64_t count;
    double total, least, most, first, deviations, squares;
};

struct statistics {
    ARRAY(struct statistic) rows; /* the largest total first */
    struct map by_key;
    double total;
};

double statistic_variance(const struct statistic *row);

/* By type; the class is the kind of core. */
struct statistics operator_statistics(const struct profile *profile, const struct device *device);
struct statistics collective_statistics(const struct device *device);
/* The class is the level, and the highest comes first. */
struct statistics call_statistics(const struct profile *profile);
/* The class is the thread. */
struct statistics os_call_statistics(const struct profile *profile);
