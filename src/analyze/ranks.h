/* Which ranks of a job are here. */
#pragma once

#include "base/diagnostics.h"
#include "model/job.h"

/* Gives every rank of a job a number, and keeps the latest run: see analyze/runs.h. Captures that
 * share no job are all kept, and get labels. */
void settle_ranks(struct job *job, diagnostic_list *diagnostics);

/* Those below the job's size, as far as metadata, groups and the highest rank tell it. */
index_array find_missing_ranks(const struct job *job);

/* As in "ranks 0-3, 7". */
const char *name_ranks(const index_array *ranks);

/* As in "0-3, 7", cut short if there are many. */
const char *list_numbers(const index_array *numbers);
