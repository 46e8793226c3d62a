/* `summary`: where the time went. */
#pragma once

#include "model/answer.h"
#include "model/summary.h"
#include "pipeline/inputs.h"

struct summary_request {
    enum summary_table shown; /* of the three groupings of operators */
    size_t most_gaps;
    size_t most_rows;                  /* of each ranking in the JSON */
    const char *table;                 /* the one that is printed, or NULL */
    bool saves_all;                    /* every table is needed, and not only what is printed */
    double peak_tflops, peak_gb_per_s; /* 0 for the chip's own */
};

/* NULL after telling why there is none. A shard with nothing to do gives one without tables. */
struct answer *answer_summary(struct inputs *inputs, struct summary_request request);
