/* Collectives are gathered from two sources, and then finished together. */
#pragma once

#include "read/link/linker.h"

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
