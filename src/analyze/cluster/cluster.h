/* Compares the ranks of a job with their peers, and names the slow ones and why. */
#pragma once

#include "model/answer.h"
#include "model/job.h"

enum cluster_table {
    CLUSTER_RANKS,
    CLUSTER_STAGES,
    CLUSTER_SLOW_LINKS,
    CLUSTER_STEPS,
    CLUSTER_LINKS
};

struct cluster_result {
    struct answer answer; /* its tables are in that order */
    index_array slow_ranks, fast_ranks, missing_ranks;
    enum gate_outcome as_gate; /* if a slow rank is to fail one */
    const char *step_source;   /* inferred if any rank's steps are; NULL if it is not known */
};

/* The job's ranks must be settled. `threshold` is the least difference that counts, in percent.
 */
struct cluster_result analyze_cluster(const struct job *job, double threshold);
