/* How fast each transfer was. */
#pragma once

#include "model/profile.h"

/* Once the transfers are in order, and their collectives know them. */
void measure_bandwidths(const struct profile *profile, struct device *device);
