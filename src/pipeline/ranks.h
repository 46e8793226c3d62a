/* Gathers a job's ranks from whatever the paths hold: captures, summaries or exported files. */
#pragma once

#include "model/job.h"
#include "model/summary.h"
#include "pipeline/captures.h"

/* Tells and counts what is wrong, and settles the ranks. `texts` is NULL for new ones. */
struct job gather_job(struct inputs *inputs, capture_list found, struct texts *texts);

/* The same in parts, for a caller that has other work to do on each capture. */
struct rank_gathering *begin_gathering(struct inputs *inputs, uint32_t captures,
                                       struct texts *texts);
/* In the capture's scope. A saved summary needs no `summaries`. */
const char *ranks_as_json(const struct loaded_capture *item, const summary_list *summaries);
void take_ranks(struct rank_gathering *gathering, const struct loaded_capture *item,
                const char *json);
struct job finish_gathering(struct rank_gathering *gathering);

/* Tells that the paths hold nothing, unless a problem has already said why. */
void tell_no_ranks(struct inputs *inputs);
