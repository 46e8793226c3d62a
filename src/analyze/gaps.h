/* The times when a device did nothing, and why. */
#pragma once

#include "analyze/overlap.h"

enum gap_cause {
    GAP_LATE_LAUNCH,    /* for at least half of it, the host had not yet launched what ended it */
    GAP_DEVICE_WAITING, /* the work was queued, behind an event, a copy or another rank */
    GAP_UNKNOWN,        /* nothing ended it, or no launch is known */
};

struct gap {
    struct interval span;
    enum gap_cause cause;
    uint32_t next_task; /* the one that ended it, or NO_INDEX */
    uint32_t launch;    /* the one that it waited for, or NO_INDEX */
    int64_t host_delay; /* ns of it that passed before that launch */
};

typedef ARRAY(struct gap) gap_list;

/* Call in order of time. `next` is the first task that has not started before the gap, and moves
 * past it. */
struct gap explain_gap(const struct profile *profile, const struct device *device,
                       struct interval span, uint32_t *next);

/* Start with `most` set. */
struct longest_gaps {
    size_t most;
    gap_list kept;
    int64_t shortest; /* that can still be among them */
};

void offer_gap(struct longest_gaps *longest, const struct gap *gap);
/* Both give the longest first. */
gap_list settle_longest_gaps(struct longest_gaps *longest);
gap_list find_gaps(const struct profile *profile, const struct device *device,
                   const struct overlap *overlap);
const char *gap_cause_name(enum gap_cause cause);
