/* A device's work, and what the host did meanwhile, as tracks of a timeline. */
#pragma once

#include "model/profile.h"
#include "model/track.h"

/* Without what a window hides. */
struct slice_track list_track(const struct profile *profile, const struct device *device,
                              enum track_kind kind);

/* Fills a set for each band, and gives the span of the work and its steps, or NO_SPAN. */
struct interval measure_bands(const struct profile *profile, const struct device *device,
                              interval_list bands[BANDS]);
