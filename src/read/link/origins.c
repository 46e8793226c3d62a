#include "read/link/origins.h"

#include "base/parallel.h"

struct device_origins {
    struct profile *profile;
    struct device *device;
    const struct rest *rest;
};

static void find_offset_or_steps(void *argument, size_t index)
{
    const struct device_origins *work = argument;
    if (index == 0)
        estimate_clock_offset(work->profile, work->device, work->rest->leads);
    else
        assign_steps(work->profile, work->device, work->rest);
}

void link_origins(struct profile *profile, const struct rest *rest)
{
    array_each (device, &profile->devices) {
        struct device_origins work = {profile, device, rest};
        link_replays(profile, device);
        if (profile->framework.steps.count) {
            find_offset_or_steps(&work, 0); /* it puts a framework's steps on the device's clock */
            find_offset_or_steps(&work, 1);
        } else {
            parallel_if_large(device->tasks.count, 2, find_offset_or_steps, &work);
        }
    }
}
