#include "model/bandwidth.h"

void measure_bandwidths(const struct profile *profile, struct device *device)
{
    for (uint32_t i = 0; i < device->transfers.count;) {
        struct payload_run run = measure_payload_run(profile, device, &device->transfers.at[i]);
        bool shared = run.transfers > 0;
        for (uint32_t end = i + MAX(run.payloads, 1); i < end; i++) {
            struct transfer *transfer = &device->transfers.at[i];
            double bytes =
                (double)(shared ? run.bytes : movement_bytes(movement_of(profile, transfer)));
            double time = shared ? (double)run.nanoseconds
                                 : (double)device->tasks.at[transfer->task].duration / PS_PER_NS;
            transfer->gigabytes_per_second = time > 0 ? bytes / time : 0;
        }
    }
}
