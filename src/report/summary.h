/* Summaries of captures as an answer: for `summary` and `report`. */
#pragma once

#include "io/json_writer.h"
#include "model/answer.h"
#include "model/summary.h"

/* Its tables are those of enum summary_table. Each row starts with its rank and device if
 * `with_ranks` is set. Of the three groupings of operators, only `shown` has a title. */
struct answer *summary_answer(const summary_list *summaries, enum summary_table shown,
                              bool with_ranks);

/* One element of "captures". Only the rankings, which nothing reads back, are cut at `most_rows`.
 */
void json_summary(struct json *json, const struct summary *summary, size_t most_rows);
