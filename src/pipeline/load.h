/* From a capture's folder to its profile. */
#pragma once

#include "model/profile.h"
#include "model/window.h"
#include "pipeline/memory_need.h"
#include "read/capture/find.h"

/* Start from all zeros. False if there is no profile; the diagnostics then say why. */
bool load_profile(struct profile *profile, const struct found_capture *found);
/* The same, but it may leave out what the window would cut. Both refuse what would not fit. */
bool load_for_window(struct profile *profile, const struct found_capture *found,
                     const struct window_request *request, unsigned heavy_work);

/* What loading and exporting it may take. */
uint64_t estimate_memory(const struct found_capture *found);
