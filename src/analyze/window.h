/* Cuts a profile down to some steps, a span of time, or a marked range. */
#pragma once

#include "model/job.h"
#include "model/profile.h"
#include "model/window.h"

/* 1973, in nanoseconds. No capture lasts so long. */
#define EPOCH_LIKE INT64_C(100000000000000000)

/* The times that the request names, in a profile that has its marks and steps but no work yet. */
interval_list locate_window(const struct profile *profile, const struct window_request *request);
/* Adds an error if the capture has no such part. */
void apply_window(struct profile *profile, const struct window_request *request);

/* Keeps the work that starts in the profile's window, and whatever launched it. */
void cut_to_window(struct profile *profile);

/* For a rank that was read from files, of which only whole steps can be chosen. Returns NULL, or
 * why it cannot be done. */
const char *cut_rank(struct rank *rank, const struct window_request *request, struct texts *texts);
