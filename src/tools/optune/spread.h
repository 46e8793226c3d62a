/* The least, mean and most of a measure over the blocks, for each of several named groups. */
#pragma once

#include "tools/optune/operator.h"

/* Texts from keep_text, or constants. */
struct spread_key {
    const char *subject, *measure;
};

struct core_figure {
    double value, block;
    const char *core;
};

struct core_spread {
    struct spread_key key;
    double count, sum;
    struct core_figure least, most;
};

/* All zeros is an empty one. Groups stay in the order in which they were met. */
struct spreads {
    struct interner keys;
    ARRAY(struct core_spread) groups;
};

/* Ignores a value that is NAN, and a new group beyond MOST_ROWS. */
void add_sample(struct spreads *spreads, struct spread_key key, struct core_figure sample);
/* One with a count of 0 and NANs if there has been no sample. */
const struct core_spread *find_spread(const struct spreads *spreads, struct spread_key key);

static inline double spread_mean(const struct core_spread *spread)
{
    return spread->sum / spread->count;
}
