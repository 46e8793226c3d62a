/* Gathers a job's ranks from whatever the paths hold: captures, summaries or exported files. */
#pragma once

#include "model/job.h"
#include "pipeline/captures.h"

/* Tells and counts what is wrong, and settles the ranks. `texts` is NULL for new ones. */
struct job gather_job(struct inputs *inputs, capture_list captures, struct texts *texts);

/* Tells that the paths hold nothing, unless a problem has already said why. */
void tell_no_ranks(struct inputs *inputs);
