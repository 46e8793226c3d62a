/* Summaries of captures as an answer: for `summary` and `report`. */
#pragma once

#include "cli/captures.h"
#include "model/answer.h"
#include "model/summary.h"

/* In the order of the captures. */
summary_list gather_summaries(capture_list captures, const struct window_request *window,
                              size_t most_gaps, struct tally *tally);

/* Its tables are those of enum summary_table. Each row starts with its rank and device if
 * `with_ranks` is set. Of the three groupings of operators, only `shown` has a title. */
struct answer *summary_answer(const summary_list *summaries, enum summary_table shown,
                              bool with_ranks);
