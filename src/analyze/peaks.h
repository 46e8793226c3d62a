/* The most that a device can compute and move in a second. */
#pragma once

#include "analyze/kernel_cost.h"

/* What the user says of the chip; 0 for what they do not. */
struct given_peaks {
    double tflops; /* of the cube cores, at 16 bits */
    double gb_per_s;
};

/* Each is NAN if it is not known. */
struct peaks {
    double cube_flops[PRECISIONS];
    double vector_flops; /* at 16 bits */
    double memory_bytes;
    const char *source; /* of the cube's, as in "24 cores at 1800 MHz"; NULL without one */
};

struct peaks peaks_of(const struct profile *profile, const struct device *device,
                      struct given_peaks given);

/* FLOPs a second, for the cores and the precision of that work. */
double compute_peak(const struct peaks *peaks, const struct kernel_cost *cost);
