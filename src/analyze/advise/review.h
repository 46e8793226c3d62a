/* The advice for any number of devices as one answer. The ranks of a job share their findings;
 * captures that only lie side by side keep their own. */
#pragma once

#include "analyze/advise/advice.h"
#include "analyze/kinship.h"
#include "model/answer.h"

/* It outlives the profile, so the advice has no device. */
struct reviewed_device {
    struct whereabouts where;
    struct advice advice;
    instant origin; /* from which --time counts */
    bool is_exported;
};

typedef ARRAY(struct reviewed_device) reviewed_list;

/* A copy in the current scope. */
struct reviewed_device review_device(const struct profile *profile, const char *path,
                                     const struct advice *advice);

enum review_table { REVIEW_FINDINGS, REVIEW_NOT_CHECKED, REVIEW_DEVICES };

struct answer *review_answer(const reviewed_list *devices, size_t most_told);
