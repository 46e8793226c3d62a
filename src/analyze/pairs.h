/* Which of the base's ranks is compared with which of the new ones. */
#pragma once

#include "model/job.h"

enum side { BASE, NEW, SIDES };

static inline const char *side_name(enum side side)
{
    return side == BASE ? "base" : "new";
}

/* One rank of each side; or all of them, if the sides have no rank in common. */
struct rank_pair {
    rank_list ranks[SIDES];
    int64_t rank;      /* or NO_RANK */
    const char *label; /* where captures share no job, or NULL */
};

struct rank_pairs {
    ARRAY(struct rank_pair) list;
    name_list left_out;  /* phrases */
    name_list remarks;   /* clauses */
    name_list warnings;  /* clauses */
    bool is_incomplete;  /* something on one side has no partner */
    const char *refusal; /* why there is no pair at all */
};

/* Ranks of a job are paired by number, and captures that share no job by their folders. */
struct rank_pairs pair_ranks(const struct job *const jobs[SIDES]);
