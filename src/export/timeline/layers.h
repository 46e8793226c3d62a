/* The layers of msprof_*.json. Each adds nothing if the profile has nothing for it. */
#pragma once

#include "export/timeline/timeline.h"

/* Where the vendor puts them, from the top. */
enum { SORT_CANN = 7, SORT_HARDWARE = 14, SORT_FREQUENCY = 15, SORT_COMMUNICATION = 16 };

/* What most layers' items need. */
struct device_layer {
    const struct device *device;
    uint32_t pid;
};

void add_call_layer(struct timeline *timeline);
void add_hardware_layer(struct timeline *timeline);
void add_step_layer(struct timeline *timeline);
void add_frequency_layer(struct timeline *timeline);
void add_communication_layer(struct timeline *timeline);
void add_overlap_layer(struct timeline *timeline);

/* All of them. */
void add_capture_layers(struct timeline *timeline);

uint32_t declare_call_process(struct timeline *timeline);
uint32_t declare_hardware_process(struct timeline *timeline, const struct device *device);
