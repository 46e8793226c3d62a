/* What changed between two runs, and whether it passes a gate. */
#pragma once

#include "base/diagnostics.h"
#include "model/answer.h"
#include "model/job.h"

/* In percent; a gate that is NAN is open. */
struct gates {
    double whole, single_operator;
    double noise_floor; /* of the whole: an operator's change below it never fails */
};

enum diff_table {
    DIFF_OPERATORS,
    DIFF_TOTALS,
    DIFF_PAIRS,
    DIFF_PAIR_TOTALS,
    DIFF_STEPS,
    DIFF_SIDES
};

/* The figures are those of the worst pair. */
struct diff {
    struct answer answer; /* its tables are in that order */
    const char *refusal;  /* why there is nothing else here, or NULL */
    const char *metric;   /* step_us, kernel_us or duration_us */
    const char *per;      /* step, iteration or capture */
    double base_us, new_us, change_percent;
    double low_percent, high_percent; /* the change's 95% interval, or NAN */
    int64_t rank;                     /* or NO_RANK */
    const char *label;                /* or NULL */
    uint32_t worst_pair;              /* its row among the pairs */
    bool failed, limit_is_in_interval;
    name_list culprits, warnings;
};

/* Both jobs have settled ranks, at least one, and the same texts. */
struct diff compare_jobs(const struct job *base, const struct job *new, struct gates gates);
