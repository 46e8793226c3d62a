/* The tables of a summary that say whose the time and the memory were, and how well the chip was
 * used. Each is worked out only if it is wanted. */
#pragma once

#include "analyze/gaps.h"
#include "analyze/peaks.h"
#include "model/summary.h"

/* The one table that every summary has, since its gaps are at hand. */
struct table *count_gaps_by_length(const gap_list *gaps);
/* Gives a summary the others, empty. */
void begin_attribution(struct summary *summary);

/* SUMMARY_TABLES if it is none of these. */
enum summary_table attribution_named(const char *name);

/* Fills the wanted tables of the profile's summaries, as summaries_of gives them. `table_notes`
 * then says why one is empty, or what it leaves out. A saved summary stays as it is. */
void attribute(summary_list *summaries, const struct profile *profile, summary_table_set wanted,
               struct given_peaks peaks);
