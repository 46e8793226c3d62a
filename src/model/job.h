/* What `diff` and `cluster` know of one device, from a summary or from a framework's files. */
#pragma once

#include <math.h>

#include "base/names.h"
#include "base/texts.h"
#include "model/setup.h"

/* Times are microseconds. The first three add up to the whole. */
enum share { SHARE_COMPUTING, SHARE_COMMUNICATION, SHARE_IDLE, SHARE_WAITING, SHARES };

struct rank_step {
    int64_t number;      /* NO_STEP for a whole capture */
    double time[SHARES]; /* the wait is part of communication, hidden or not; NAN if unknown */
    double kernels, kernel_us; /* NAN if unknown */
};

enum { NO_STEP = -1 };

static inline double step_duration(const struct rank_step *step)
{
    return step->time[SHARE_COMPUTING] + step->time[SHARE_COMMUNICATION] + step->time[SHARE_IDLE];
}

struct rank_operator {
    text_id name, shape;
    double count, total_us;
    bool is_collective;
    double outside_count, outside_us; /* the part that ran in no step */
    double excess_us; /* by which the total exceeds as many calls of the median time */
};

struct rank_group {
    text_id group;
    int64_t ranks; /* 0 if unknown */
    double count;  /* of its collectives, without those from point to point */
};

/* A collective has one name on every rank of its group. */
struct rank_arrival {
    text_id group, name;
    double duration_us;
};

/* Ranks count within the group; NO_RANK is unknown. The rank itself is the source. */
struct rank_link {
    text_id group, transport;
    int64_t source, destination;
    double megabytes, milliseconds;
};

/* Of two with one number and host, that from the earlier kind of source counts. */
enum rank_source {
    FROM_CAPTURE,
    FROM_SUMMARY,
    FROM_FRAMEWORK_FILES,
    FROM_CLUSTER_FILE,
    FROM_TUNING
};

struct rank {
    const char *path;
    enum rank_source source;
    int64_t number, device;  /* either may be NO_RANK */
    int64_t pid;             /* or -1 */
    double start_us, end_us; /* of the capture, since 1970; NAN if unknown */
    const char *label;       /* in place of the number, where captures share no job; or NULL */
    uint32_t later_cycles;   /* that were pooled with it */
    struct placement placement;
    text_id host, chip, window; /* TEXT_NA if unknown */
    text_id step_source;        /* as its summary names it, or TEXT_NA */
    int level;                  /* 0, 1 for any above, or -1 if unknown */
    bool number_is_made_up, is_partial;
    bool sends;             /* from point to point, as pipelines do */
    bool is_first_baseline; /* see analyze/first_baselines.h */
    bool has_framework_steps, has_marked_steps, has_inferred_steps;
    bool has_shares_of_steps; /* a window left out steps whose operators it cannot tell apart */
    text_id capture;          /* the path that its summary states */
    double kernel_us, clock_offset_us;
    double outside_idle_us; /* before and after its work; 0 where `whole` holds that too */
    struct rank_step whole;
    ARRAY(struct rank_step) steps;
    ARRAY(struct rank_operator) operators;
    ARRAY(struct rank_group) groups;
    ARRAY(struct rank_arrival) arrivals;
    ARRAY(struct rank_link) links;
};

typedef ARRAY(struct rank) rank_list;

/* The ranks of a job. Texts are numbered as threads come by, so nothing may be ordered by id. */
struct job {
    rank_list ranks;
    struct texts *texts;
    uint64_t shard_count;   /* that its summaries were made with, or 0 */
    ARRAY(uint64_t) shards; /* those that are here */
    name_list left_out;     /* phrases: what the paths hold and the ranks do not */
    name_list remarks;      /* clauses on how the ranks were put together */
    bool is_incomplete;     /* something that belongs to it could not be read */
    const char *path;       /* as the user named a side of `diff`, or NULL */
};

static inline struct rank blank_rank(const char *path, enum rank_source source)
{
    return (struct rank){.path = path,
                         .source = source,
                         .number = NO_RANK,
                         .device = NO_RANK,
                         .pid = -1,
                         .start_us = NAN,
                         .end_us = NAN,
                         .placement = NO_PLACEMENT,
                         .level = -1,
                         .whole = {.number = NO_STEP}};
}

static inline bool shares_no_job(const struct job *job)
{
    return job->ranks.count && job->ranks.at[0].label;
}
