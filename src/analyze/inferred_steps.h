/* Steps for a capture without marks. */
#pragma once

#include "model/profile.h"

/* Gives a device that has no steps its iterations, numbered from 1. Returns what was found or why
 * nothing was, as a clause; NULL if it has steps already. */
const char *infer_steps(const struct profile *profile, struct device *device);
