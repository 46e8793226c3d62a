/* What a capture's metadata says about the machine and the profiling switches. */
#pragma once

#include "base/time.h"
#include "model/chip.h"

enum core_kind { CORE_CUBE, CORE_VECTOR, CORE_KINDS };

enum { MOST_EVENTS = 10, NO_RANK = -1 };

/* The hardware events that counters were told to count, in counter order. */
struct event_list {
    unsigned count;
    uint32_t codes[MOST_EVENTS];
};

struct device_setup {
    uint32_t id, pid;
    const char *folder;
    struct interval span;
    instant anchor; /* when its counter was tied to the host clock */
    uint32_t cores[CORE_KINDS];
    double nominal_mhz;
};

/* Where a rank stands in its job, by the framework's metadata. */
struct placement {
    int64_t stage, world_size; /* either may be -1 */
};

#define NO_PLACEMENT ((struct placement){-1, -1})

struct setup {
    const struct chip *chip;
    uint64_t driver;
    int64_t rank;
    struct placement placement;
    uint32_t pid;
    const char *host_name, *host_uid, *program;
    struct interval span;
    instant boot;    /* when the host's CLOCK_MONOTONIC_RAW was 0 */
    double host_mhz; /* of its counter; 0 if records are in nanoseconds */
    bool cut_short;  /* the job never wrote end_info: the last record ends the span */
    bool has_host;
    bool level0;                      /* operators have names only */
    bool counts_tasks, samples_cores; /* the two modes of the AI Core metrics */
    const char *metric_groups[CORE_KINDS];
    struct event_list events[CORE_KINDS], l2_events, tlb_events;
    ARRAY(struct device_setup) devices;
};

/* A framework's run may have none. */
static inline bool has_capture(const struct setup *setup)
{
    return setup->has_host || setup->devices.count;
}
