/* The traffic of a device's collectives, as the vendor's CommAnalyzer tables. */
#pragma once

#include "analyze/step_traffic.h"

#include "export/database/database.h"

/* With `groups`, the rows also have their step and their type. */
void write_traffic_times(struct database *db, const struct profile *profile,
                         const struct device *device, const collective_groups *groups);
void write_traffic_links(struct database *db, const struct profile *profile,
                         const struct device *device);
/* The frameworks' form of the same table. */
void write_ranked_links(struct database *db, const struct profile *profile,
                        const struct device *device, const collective_groups *groups);
