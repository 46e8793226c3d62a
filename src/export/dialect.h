/* The vendor has two exporters, which differ in small ways. A chip's row says which to follow. */
#pragma once

#include "model/setup.h"

struct dialect {
    bool api_statistic_names_device; /* and not "host" */
    /* The rest is about the timeline. */
    bool flow_per_task; /* a kernel's starts when it was queued, not when its call began */
    bool copies_have_device_type;
    bool full_overlap_layer;     /* its threads have sort indices, and an idle device has it too */
    bool numbers_present_layers; /* for their sort indices, in a fixed order */
    unsigned communication_sort_index;
};

struct dialect dialect_of(const struct setup *setup);
