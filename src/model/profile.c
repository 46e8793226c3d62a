#include "model/profile.h"

#include "base/sort.h"

DEFINE_ORDER(copy_before, struct copy, a->launch < b->launch)

const struct copy *copy_of(const struct profile *profile, uint32_t launch)
{
    const struct copy key = {.launch = launch};
    size_t rank = array_rank(&profile->copies, &key, copy_before);
    return rank && profile->copies.at[rank - 1].launch == launch ? &profile->copies.at[rank - 1]
                                                                 : NULL;
}

const struct device *communicating_device(const struct profile *profile)
{
    return array_find(device, &profile->devices, device->collectives.count);
}

uint32_t count_reductions(const struct device *device, const struct step *step)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->phase_count; i++)
        count += device->step_phases.at[step->first_phase + i].is_reduction;
    return count;
}

struct payload_run measure_payload_run(const struct profile *profile, const struct device *device,
                                       const struct transfer *first)
{
    enum { POINT_TO_POINT_HANDSHAKE = 2, BARRIER_HANDSHAKE = 4 };
    const struct collective *collective = &device->collectives.at[first->collective];
    uint32_t left = collective->first_transfer + collective->transfer_count -
                    array_index(&device->transfers, first);
    struct payload_run run = {0};
    while (run.payloads < left && first[run.payloads].plane == first->plane &&
           movement_of(profile, &first[run.payloads])->rdma == RDMA_PAYLOAD)
        run.bytes += movement_bytes(movement_of(profile, &first[run.payloads++]));
    uint32_t length =
        run.payloads + (collective->point_to_point ? POINT_TO_POINT_HANDSHAKE : BARRIER_HANDSHAKE);
    if (run.payloads && length <= left && first[length - 1].plane == first->plane) {
        run.transfers = length;
        run.nanoseconds = task_end(&device->tasks.at[first[length - 1].task]) -
                          device->tasks.at[first->task].start;
    }
    return run;
}

launched_list list_launched(const struct profile *profile, const struct device *device)
{
    launched_list list = {0};
    struct map collective_calls = {0};
    array_each (collective, &device->collectives) {
        if (collective->call == NO_INDEX || collective->fused)
            continue;
        map_put(&collective_calls, collective->call, 0);
        array_push(&list, (struct launched){collective->span, collective->call,
                                            array_index(&device->collectives, collective), true});
    }
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (launch->call != NO_INDEX && !(launch->flags & LAUNCH_HAS_CONTEXTS) &&
            ends_flow(profile, launch) && map_get(&collective_calls, launch->call) == NO_INDEX)
            array_push(&list, (struct launched){{task->start, task_end(task)},
                                                launch->call,
                                                array_index(&device->tasks, task),
                                                false});
    }
    map_release(&collective_calls);
    return list;
}
