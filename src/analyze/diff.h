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

enum diff_table { DIFF_OPERATORS, DIFF_TOTALS };

struct diff {
    struct answer answer; /* its tables are in that order */
    const char *metric;   /* step_us, kernel_us or duration_us */
    double base_us, new_us, change_percent;
    int64_t rank; /* whose figures those are, or NO_RANK */
    bool failed;
    name_list culprits, warnings;
};

/* Both jobs have settled ranks, at least one, and the same texts. */
struct diff compare_jobs(const struct job *base, const struct job *new, struct gates gates);
