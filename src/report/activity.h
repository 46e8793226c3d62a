/* The view of a page that draws what a device did over time, in a size that does not grow with the
 * capture: shares of busy time in bins, the longest kernels, and thinned counters. */
#pragma once

#include "model/profile.h"
#include "report/page.h"

/* The two sets are the device's computing and its exposed communication. */
void put_activity(struct json *json, const struct profile *profile, const struct device *device,
                  const interval_list *computing, const interval_list *communicating);
