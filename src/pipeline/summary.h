/* `summary`: where the time went. */
#pragma once

#include "model/answer.h"
#include "model/summary.h"
#include "pipeline/inputs.h"

struct summary_request {
    enum summary_table shown; /* of the three groupings of operators */
    size_t most_gaps;
    size_t most_rows; /* of each ranking in the JSON */
};

/* NULL after telling why there is none. A shard with nothing to do gives one without tables. */
struct answer *answer_summary(struct inputs *inputs, struct summary_request request);
