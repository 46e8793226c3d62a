/* How fast each transfer was. */
#pragma once

#include "model/profile.h"

/* RDMA payloads that were on the wire together, and have one rate. See measure_payload_run. */
struct shared_rate {
    uint32_t first, count; /* among the device's transfers */
    double gigabytes_per_second;
};

typedef ARRAY(struct shared_rate) shared_rate_list;

shared_rate_list measure_shared_rates(const struct profile *profile, const struct device *device);

/* In GB/s; 0 for a transfer that took no time. */
double transfer_rate(const struct profile *profile, const struct device *device,
                     const shared_rate_list *shared, const struct transfer *transfer);
