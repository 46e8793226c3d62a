/* A device's tracks, bands and curves for the timeline of a page, thinned to what fits. Times are
 * nanoseconds from `origin`. web/device.js reads them. */
#pragma once

#include "model/track.h"
#include "report/packing.h"

/* All that start in one stretch of time, and elsewhere the longest, of all and of each subject. */
struct slice_choice {
    index_array places;
    struct interval complete; /* ALL_TIME if none is left out */
    int64_t shortest;         /* of those elsewhere, in nanoseconds */
};

/* About that many, with the stretch around `centre`. */
struct slice_choice choose_slices(const slice_list *slices, size_t most, instant centre);

/* The members of a track. Only the subjects of the chosen slices are written. */
void pack_track(struct pack *pack, const struct slice_track *track,
                const struct slice_choice *choice, instant origin);
/* Of more intervals than `most`, neighbours are merged, except around `centre`. Returns over how
 * many nanoseconds, or 0. */
int64_t pack_band(struct pack *pack, const interval_list *set, size_t most, instant centre,
                  instant origin);
/* With about that many points in all. A thinned curve keeps its highs and lows. */
void put_curves(struct json *json, const curve_list *curves, size_t most_points, instant origin);
/* As [from, to], or null for NO_SPAN and ALL_TIME. */
void put_span(struct json *json, const char *key, struct interval span, instant origin);
