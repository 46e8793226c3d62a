/* Says beforehand whether a raw capture fits into memory, and what to do if it does not. */
#pragma once

#include "read/capture/capture.h"

/* Work that takes much memory beside the profile. */
enum heavy_work { WRITES_EXPORT = 1, LAYS_OUT_SLICES = 2 };

struct workload {
    struct capture *capture;
    const char *run; /* the framework's folder, or NULL */
    unsigned heavy_work;
};

/* To load that share of its work, and to do what is asked with it. */
uint64_t bytes_needed(const struct workload *load, const struct setup *setup, double share);
/* How long the capture's first stretch is that fits, with room to spare; 0 if none does. */
int64_t nanoseconds_that_fit(const struct workload *load, const struct setup *setup,
                             uint64_t memory_bytes);
