/* Collectives are gathered from two sources, and then finished together. */
#pragma once

#include "read/link/linker.h"

#define UNKNOWN_REQUEST                                                                            \
    ((struct request){                                                                             \
        .count = UINT64_MAX, .data_type = COMM_NOT_REPORTED, .relay = -1, .retry = -1})

/* A collective before it has its full name. */
struct gathered {
    struct collective collective;
    uint32_t run; /* from 1; a collective in a graph runs many times */
};

struct gathering {
    struct linker *linker;
    struct device *device;
    ARRAY(struct gathered) collectives;
    struct map by_call_and_run;
};

/* Adds the tasks that the AI CPU queued: to the host's collective, or to a fused operator's. */
void gather_aicpu_transfers(struct gathering *gathering, struct device_records *records);
/* After damage to the host's records, adds the tasks that look like a collective's. */
void gather_nameless_transfers(struct gathering *gathering);
