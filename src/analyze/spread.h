/* The spread of repeated timings, and how sure the ratio of two of them is. The intervals are for
 * 95%, and take the timings as independent: they do not hold what differs from run to run. */
#pragma once

#include "base/array.h"

/* A figure that so few timings do not give is NAN. */
struct spread {
    uint32_t count;
    double least, median, mean, p95;
    double deviation;    /* of the sample */
    double median_error; /* the standard error of the median's logarithm */
};

struct spread measure_spread(const double *timings, uint32_t count);

/* `low` and `high` are NAN where there are too few timings. */
struct ratio {
    double value, low, high;
};

/* Price and Bonett's interval, from order statistics. It assumes no distribution, and outliers do
 * not move it. */
struct ratio ratio_of_medians(const struct spread *new, const struct spread *base);

/* Welch's interval for the logarithm. It reads only `count`, `mean` and `deviation`. */
struct ratio ratio_of_means(const struct spread *new, const struct spread *base);
