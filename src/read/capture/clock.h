/* From a hardware counter to wall-clock time. */
#pragma once

#include "base/time.h"

/* About the year 2096. It keeps every sum of two times within 64 bits. */
#define LATEST_NS UINT64_C(4000000000000000000)

enum { USUAL_HOST_MHZ = 100 };

struct clock {
    uint64_t anchor_tick;
    instant anchor;
    double ns_per_tick;
};

/* NO_INSTANT for a tick that is more than ten years from the anchor, which only junk is. */
static inline instant clock_instant(const struct clock *clock, uint64_t tick)
{
    bool later = tick >= clock->anchor_tick;
    double distance = (double)(later ? tick - clock->anchor_tick : clock->anchor_tick - tick) *
                      clock->ns_per_tick;
    if (distance > 3.2e17)
        return NO_INSTANT;
    int64_t whole = (int64_t)(distance + 0.5);
    return later ? clock->anchor + whole : clock->anchor - whole;
}

/* Negative if the end is before the start, or more than a hundred days after it. */
static inline picoseconds clock_duration(const struct clock *clock, uint64_t start, uint64_t end)
{
    double duration = (double)(end - start) * clock->ns_per_tick * PS_PER_NS;
    return end < start || duration > 8.64e18 ? -1 : (int64_t)(duration + 0.5);
}
