/* Where each task came from: the launch that set it off, how that lies in time against the
 * device's clock, and the step in which it was made. */
#pragma once

#include "read/link/rest.h"

/* After the framework is linked, if there is one. It runs the three below on each device. */
void link_origins(struct profile *profile, const struct rest *rest);

void link_replays(struct profile *profile, struct device *device);
/* It uses up the leads, which are those of the rest. */
void estimate_clock_offset(struct profile *profile, struct device *device, struct leads all);
void assign_steps(const struct profile *profile, struct device *device, const struct rest *rest);
