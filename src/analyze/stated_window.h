/* Windows on figures that exported files state: they can be cut by step, or not at all. */
#pragma once

#include "model/profile.h"
#include "model/window.h"

/* Before apply_window. False if that has nothing to do, or after an error in the diagnostics. */
bool cut_stated_figures(struct profile *profile, const struct window_request *request);
