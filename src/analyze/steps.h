/* Where each step's time went on a device. */
#pragma once

#include "analyze/overlap.h"

struct numbered_step {
    uint64_t number;
    struct interval span; /* on the device */
    struct interval host; /* NO_SPAN unless a framework recorded the step */
};

/* In order; no two overlap. */
typedef ARRAY(struct numbered_step) step_list;

/* The model with the most iterations; NO_MODEL, which eager steps have, wins over all. */
uint32_t main_model(const struct device *device);
step_list model_steps(const struct device *device, uint32_t model);
step_list framework_steps(const struct framework *framework);

/* The framework's, or else the main model's. The framework's are stretched back over the time in
 * which the device waited for their first launch, so that they hold all of a step's time. */
step_list whole_steps(const struct profile *profile, const struct device *device);

/* The steps that ASCEND_PROFILER_OUTPUT is divided into. */
step_list output_steps(const struct profile *profile);

/* The step that holds the time, or NO_INDEX. */
uint32_t step_at(const step_list *steps, instant time);

/* A row of step_trace_time, in nanoseconds. An interval counts wholly where it starts. */
struct step_time {
    const struct numbered_step *step; /* NULL for a capture without steps */
    uint32_t device;
    int64_t activities[ACTIVITIES], bubble, preparing;
    struct interval span;
    instant first_work;
};

typedef ARRAY(struct step_time) step_time_list;

/* `overlaps` is by device. Steps in which nothing happened are left out. */
step_time_list measure_steps(const struct profile *profile, const struct overlap *overlaps,
                             const step_list *steps);
