/* Durations summed by name: the vendor's statistic tables. */
#pragma once

#include "base/table.h"
#include "model/profile.h"

struct table *operator_statistics(const struct profile *profile);
struct table *communication_statistics(const struct profile *profile);
/* `owner` fills the Device_id column. */
struct table *api_statistics(const struct profile *profile, const char *owner);
struct table *os_call_statistics(const struct profile *profile);
