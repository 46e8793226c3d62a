/* A device's work by the range that the program marked around it. */
#pragma once

#include "analyze/attribution/device_work.h"

/* A range that was put on a stream holds the work that starts between its ends there. Any other
 * holds the work that was asked for during it. Marks of an instant are left out. */
named_work_list work_by_mark(const struct profile *profile, const struct device *device,
                             const struct device_work *work);
