/* What an output was made from, by which a later export knows whether it could make it again. */
#pragma once

#include "model/profile.h"

/* The raw data that was read: how much, and a checksum of its kinds, sizes and damage. */
struct raw_state {
    uint64_t bytes;
    uint32_t checksum;
};

/* The capture's own outputs do not change when the framework's files come or go. */
struct raw_states {
    struct raw_state of_capture, with_framework;
};

struct origin {
    struct raw_state raw;
    uint32_t options; /* a checksum of them, the window and the release; 0 if unknown */
    const char *window;
};

struct raw_states measure_raw(const tally_list *tallies, const diagnostic_list *diagnostics);
/* The state that matters to a file of that kind and window in that folder. */
struct raw_state raw_behind(const struct raw_states *states, const char *folder, const char *kind,
                            const char *window);

static inline bool same_raw(struct raw_state a, struct raw_state b)
{
    return a.bytes == b.bytes && a.checksum == b.checksum;
}
