/* From a capture's folder to its profile. */
#pragma once

#include "model/profile.h"
#include "read/capture/find.h"

/* Start from all zeros. False if there is no profile; the diagnostics then say why. */
bool load_profile(struct profile *profile, const struct found_capture *found);

/* What loading and exporting it may take. */
uint64_t estimate_memory(const struct found_capture *found);
