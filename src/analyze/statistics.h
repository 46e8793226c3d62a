/* Durations summed by name. */
#pragma once

#include "model/profile.h"

/* All in microseconds. Deviations from the first value keep a small variance exact. */
struct statistic {
    text_id name;
    uint32_t class;
    uint32_t count, kept;
    double total, least, most, first, deviations, squares;
    double *durations; /* NULL before keep_durations */
};

struct statistics {
    ARRAY(struct statistic) rows; /* the largest total first */
    struct map by_key;
    double total, *durations;
};

/* Finds the row, or adds an empty one. */
struct statistic *statistic_of(struct statistics *all, text_id name, uint32_t class);

static inline void count_in(struct statistics *all, struct statistic *row, double time)
{
    if (row->durations) {
        row->durations[row->kept++] = time;
        return;
    }
    if (!row->count++)
        row->least = row->most = row->first = time;
    row->total += time;
    row->least = MIN(row->least, time);
    row->most = MAX(row->most, time);
    row->deviations += time - row->first;
    row->squares += (time - row->first) * (time - row->first);
    all->total += time;
}

/* For quantiles: after this, count the same durations in once more. */
void keep_durations(struct statistics *all);
void sort_by_total(struct statistics *all);
void statistics_release(struct statistics *all);

double statistic_variance(const struct statistic *row);
/* Between the two nearest values, as spreadsheets and numpy do. */
double statistic_quantile(struct statistic *row, double share);

/* By type; the class is the kind of core. */
struct statistics operator_statistics(const struct profile *profile, const struct device *device);
struct statistics collective_statistics(const struct device *device);
/* The class is the level, and the highest comes first. */
struct statistics call_statistics(const struct profile *profile);
/* The class is the thread. */
struct statistics os_call_statistics(const struct profile *profile);
