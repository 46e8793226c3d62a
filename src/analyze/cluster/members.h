/* What the parts of the cluster analysis share. */
#pragma once

#include "analyze/steady.h"
#include "model/answer.h"
#include "model/job.h"

enum cause { CAUSE_COMPUTE, CAUSE_HOST, CAUSE_LINK, CAUSE_UNEXPLAINED, CAUSES };

/* Times are microseconds a step, or for the whole capture where there are no steps. */
struct member {
    const struct rank *rank;
    uint32_t stage, steps;
    double mean[SHARES], deviation[SHARES]; /* NAN if unknown */
    uint64_t collectives, arrived_last;     /* of those that were compared */
    double delay_us;                        /* for which its peers waited for it */
    uint32_t slow_links;
    uint32_t set_aside;    /* steps of warm-up, and outliers */
    bool does_unlike_work; /* its times cannot be put beside its peers' */
    bool causes[CAUSES], is_fast;
};

struct stage {
    index_array members;
    double typical[SHARES], step_us;
    bool by_step;        /* or else by whole captures */
    bool lengths_differ; /* in inferred iterations */
    uint32_t comparable; /* members with times of like work */
};

struct cluster {
    const struct job *job;
    double threshold; /* as a fraction */
    ARRAY(struct member) members;
    ARRAY(struct stage) stages;
    const char *stages_from; /* completes "Stages are taken from ..."; NULL for one stage */
};

void find_stages(struct cluster *cluster);
/* Decides whether each stage is compared by step, and who cannot be compared. */
void find_like_work(struct cluster *cluster);
/* Returns the table of every rank's every step. */
struct table *measure_members(struct cluster *cluster);
void compare_arrivals(struct cluster *cluster);
/* Returns the table of all links, and fills that of the slow ones. */
struct table *compare_links(struct cluster *cluster, struct table **slow);

static inline double percent_of(double part, double whole)
{
    return 100 * part / whole;
}
