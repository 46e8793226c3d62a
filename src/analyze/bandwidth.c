#include "analyze/bandwidth.h"

#include "base/sort.h"

static double rate_of(uint64_t bytes, double nanoseconds)
{
    return nanoseconds > 0 ? (double)bytes / nanoseconds : 0;
}

shared_rate_list measure_shared_rates(const struct profile *profile, const struct device *device)
{
    shared_rate_list rates = {0};
    for (uint32_t i = 0; i < device->transfers.count;) {
        struct payload_run run = measure_payload_run(profile, device, &device->transfers.at[i]);
        if (run.transfers)
            array_push(&rates, (struct shared_rate){i, run.payloads,
                                                    rate_of(run.bytes, (double)run.nanoseconds)});
        i += MAX(run.payloads, 1);
    }
    return rates;
}

DEFINE_ORDER(shared_before, struct shared_rate, a->first < b->first)

double transfer_rate(const struct profile *profile, const struct device *device,
                     const shared_rate_list *shared, const struct transfer *transfer)
{
    const struct movement *movement = movement_of(profile, transfer);
    const struct shared_rate key = {.first = array_index(&device->transfers, transfer)};
    size_t rank = movement->rdma == RDMA_PAYLOAD ? array_rank(shared, &key, shared_before) : 0;
    if (rank && key.first - shared->at[rank - 1].first < shared->at[rank - 1].count)
        return shared->at[rank - 1].gigabytes_per_second;
    return rate_of(movement_bytes(movement),
                   (double)device->tasks.at[transfer->task].duration / PS_PER_NS);
}
