/* Where the time went. */
#pragma once

#include "model/profile.h"
#include "model/summary.h"

/* One for each device, or one for a capture without any. Only the longest gaps are listed.
 * A device without steps is first given inferred ones. */
summary_list summarize(const struct profile *profile, const char *path, size_t most_gaps);
