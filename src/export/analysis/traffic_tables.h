/* The traffic of a device's collectives, as the vendor's CommAnalyzer tables. */
#pragma once

#include "export/database/database.h"
#include "model/profile.h"

void write_traffic_times(struct database *db, const struct profile *profile,
                         const struct device *device);
void write_traffic_links(struct database *db, const struct profile *profile,
                         const struct device *device);
