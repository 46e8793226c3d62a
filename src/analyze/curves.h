/* A device's counters over time: its memory, its frequency, and whatever was sampled on it or on
 * the host, with totals over the channels where those add up. */
#pragma once

#include "model/profile.h"
#include "model/track.h"

/* Bytes become MB of 1,024 by 1,024, as in the vendor's files. */
curve_list list_curves(const struct profile *profile, const struct device *device);
