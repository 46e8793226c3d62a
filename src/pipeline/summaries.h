/* The summaries of whatever was loaded: worked out, or as they were saved. */
#pragma once

#include "model/summary.h"
#include "pipeline/captures.h"

/* Empty, with an error among its diagnostics, if a saved one was not cut to that window. */
summary_list summaries_of(const struct loaded_capture *item, const struct window_request *window,
                          size_t most_gaps);

/* Leaves out, with a note, each that is another's run again in another folder or format. */
void drop_repeated_runs(struct inputs *inputs, summary_list *summaries);

/* Adds the column `label` to each overview, if the captures share no job. */
void label_summaries(summary_list *summaries);
