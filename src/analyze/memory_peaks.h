/* The most memory that each allocator had on a device, when, and for whom. */
#pragma once

#include "model/profile.h"

/* The first moment of a highest total. Bytes may be NOT_RECORDED. */
struct memory_moment {
    instant time;
    int64_t allocated, reserved;
};

/* The blocks of one operator that were in use at a peak. */
struct memory_holder {
    text_id owner; /* TEXT_EMPTY if no operator made them */
    uint32_t blocks;
    int64_t bytes, largest;
};

struct memory_peak {
    enum memory_pool pool;
    struct memory_moment most_allocated, most_reserved;
    ARRAY(struct memory_holder) holders; /* at `most_allocated`, largest first */
    int64_t held_from_before;            /* the rest: allocated before the capture or its window */
};

typedef ARRAY(struct memory_peak) memory_peak_list;

/* One for each pool that has events in the window, in the order of the pools. */
memory_peak_list find_memory_peaks(const struct profile *profile, const struct device *device);

const char *memory_pool_name(const struct profile *profile, enum memory_pool pool);
