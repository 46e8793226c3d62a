/* The tables of a summary that say whose the time and the memory were, and how well the chip was
 * used. Each is worked out only if it is wanted. */
#pragma once

#include "analyze/gaps.h"
#include "analyze/peaks.h"
#include "model/summary.h"

enum { GAP_BINS = 9 };

/* All zeros is an empty one. */
struct gap_histogram {
    struct {
        int64_t count, time, late;
    } bins[GAP_BINS];
    int64_t count, time;
};

void count_gap(struct gap_histogram *histogram, const struct gap *gap);
/* The one table that every summary has, since its gaps are at hand. */
struct table *list_gaps_by_length(const struct gap_histogram *histogram);
/* Gives a summary the others, empty. */
void begin_attribution(struct summary *summary);

/* SUMMARY_TABLES if it is none of these. */
enum summary_table attribution_named(const char *name);

/* Fills the wanted tables of the profile's summaries, as summaries_of gives them. `table_notes`
 * then says why one is empty, or what it leaves out. A saved summary stays as it is. */
void attribute(summary_list *summaries, const struct profile *profile, summary_table_set wanted,
               struct given_peaks peaks);
