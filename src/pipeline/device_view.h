/* All that the page of `report` shows of one device, packed to fit its share of the page. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"
#include "model/summary.h"

/* The most gaps that a summary needs for it. */
enum { GAPS_ON_PAGE = 1000 };

/* As report/packing.h makes it, in about `most_bytes` or the least that says anything. `device` is
 * NULL if the profile has none. */
struct buffer pack_device(const struct profile *profile, const struct device *device,
                          struct summary *summary, size_t most_bytes);
