#include "read/link/origins.h"

void link_origins(struct profile *profile)
{
    array_each (device, &profile->devices) {
        link_replays(profile, device);
        estimate_clock_offset(profile, device);
        assign_steps(profile, device);
    }
}
