/* A folder may hold a rank more than once: as a copy, from another cycle of the profiler's
 * schedule, from an earlier run, or as another device that has the same number. */
#pragma once

#include "base/diagnostics.h"
#include "model/job.h"

/* Ranks with one number are the same rank. Drops copies, pools cycles and keeps the latest run, and
 * says so in the job's remarks. Sorts by number, host and device. Where it cannot tell which run is
 * the latest, that is an error, and no rank is left. */
void keep_latest_run(struct job *job, diagnostic_list *diagnostics);

/* The path of the capture, even if the rank was read from a summary of it. */
const char *capture_path(const struct job *job, const struct rank *rank);
