/* How fast kernels computed and moved data, against what the chip can. */
#pragma once

#include "analyze/peaks.h"

enum roof {
    ROOF_UNKNOWN,
    ROOF_COMPUTE,
    ROOF_MEMORY,
    ROOF_CACHE, /* faster than the device's memory, so the L2 cache served it */
};

/* The runs of one type of operator on the same tensors. */
struct kernel_rate {
    const struct kernel *kernel; /* the first */
    struct kernel_cost cost;     /* of one run */
    uint32_t count;
    double total_us;
    double compute_share, memory_share; /* of the peaks, from 0 to 1; NAN if not known */
    enum roof roof;                     /* the nearer one */
};

/* The work of the cube cores in a step, or in all. */
struct cube_work {
    double flops;
    double at_peak_us;   /* how long that would take; NAN if a peak is not known */
    double kernel_us;    /* how long it took */
    double uncounted_us; /* of matmuls, convolutions and attention whose FLOPs are not known */
};

struct roofline {
    struct peaks peaks;
    ARRAY(struct kernel_rate) rates; /* largest total first; only those with FLOPs or bytes */
    double kernel_us, unrated_us;    /* of all kernels, and of those that are not in `rates` */
    struct cube_work whole, *steps;  /* for each of the device's numbered steps */
};

struct roofline measure_roofline(const struct profile *profile, const struct device *device,
                                 struct given_peaks given);

/* Its share of the nearer roof; NAN unless that is ROOF_COMPUTE or ROOF_MEMORY. */
double share_of_roof(const struct kernel_rate *rate);
