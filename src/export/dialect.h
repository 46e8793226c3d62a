/* The vendor has two exporters, which differ in small ways. A chip's row says which to follow. */
#pragma once

#include "model/chip.h"

struct dialect {
    bool api_statistic_names_device; /* and not "host" */
    bool task_time_names_kernels;
    bool flow_per_task; /* from the moment it was queued, not one from the start of each call */
    bool full_overlap_layer; /* its threads have sort indices, and an idle device has it too */
    unsigned overlap_sort_index;
};

const struct dialect *dialect_of(const struct chip *chip);
