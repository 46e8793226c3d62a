/* What is known of single runs of kernels and collectives: who launched each, and its counters. */
#pragma once

#include "analyze/callers.h"
#include "model/track.h"

/* A row for each of those places among the slices, which are of kernels or of collectives. Offsets
 * are on the device's clock. */
struct table *describe_runs(const struct profile *profile, const struct device *device,
                            const struct callers *callers, enum track_kind kind,
                            const slice_list *slices, const index_array *places);
