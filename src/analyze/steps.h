/* Where each step's time went on a device. */
#pragma once

#include "analyze/overlap.h"

/* In nanoseconds, of a step's own kernels and collectives. FREE is left at 0. */
struct step_work {
    int64_t activities[ACTIVITIES], bubble;
    instant first_start, last_end; /* the start is INT64_MAX if it has none */
};

/* One for each of the device's numbered steps; the caller may release it. Where kernels of two
 * steps run at once, that time counts in both. */
struct step_work *measure_step_work(const struct profile *profile, const struct device *device,
                                    const struct overlap *overlap);

/* Whether ASCEND_PROFILER_OUTPUT is divided into steps. */
bool outputs_have_steps(const struct profile *profile);

/* A row of step_trace_time, in nanoseconds. */
struct step_time {
    const struct numbered_step *step; /* NULL for a capture without steps */
    uint32_t device;
    struct step_work work; /* an idle interval counts wholly where it starts */
    int64_t preparing;
};

typedef ARRAY(struct step_time) step_time_list;

/* `overlaps` is by device. Steps in which nothing happened are left out. */
step_time_list measure_steps(const struct profile *profile, const struct overlap *overlaps);
