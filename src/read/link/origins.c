#include "read/link/origins.h"

void link_origins(struct profile *profile, const struct rest *rest)
{
    array_each (device, &profile->devices) {
        link_replays(profile, device);
        estimate_clock_offset(profile, device, rest->leads);
        assign_steps(profile, device, rest);
    }
}
