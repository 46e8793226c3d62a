#include "read/link/origins.h"

#include "base/parallel.h"

struct device_origins {
    struct profile *profile;
    struct device *device;
    const struct rest *rest;
};

static void find_offset(void *argument)
{
    const struct device_origins *work = argument;
    estimate_clock_offset(work->profile, work->device, work->rest->leads);
}

static void find_steps(void *argument)
{
    const struct device_origins *work = argument;
    assign_steps(work->profile, work->device, work->rest);
}

void link_origins(struct profile *profile, const struct rest *rest)
{
    array_each (device, &profile->devices) {
        struct device_origins work = {profile, device, rest};
        link_replays(profile, device);
        if (!profile->framework.steps.count) {
            side_by_side(find_offset, find_steps, &work);
            continue;
        }
        find_offset(&work); /* it puts a framework's steps on the device's clock */
        find_steps(&work);
    }
}
