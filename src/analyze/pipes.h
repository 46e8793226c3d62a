/* Which of a core's pipes limits a kernel. */
#pragma once

#include "model/profile.h"

/* The time of each pipe, and after those the ratio of each. */
struct metric_plan only_pipes(const struct metric_plan *all);

/* Gives the first half of `busy` each pipe's nanoseconds. False if the task has no metrics. */
bool measure_busy_pipes(const struct profile *profile, const struct metric_plan *pipes,
                        const struct device *device, const struct task *task,
                        double busy[MOST_METRICS]);

/* The pipe that was busy longest, as in aic_mac; NULL if none was, or `busy` is NULL. */
const char *busiest_pipe(const struct metric_plan *plan, const double *busy);
