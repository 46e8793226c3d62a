/* The layers of msprof_*.json. Each adds nothing if the profile has nothing for it. */
#pragma once

#include "export/timeline/timeline.h"

/* Where the vendor puts them, from the top. */
enum {
    SORT_COLLECTIONS = 1,
    SORT_PROGRAM = 6,
    SORT_CANN = 7,
    SORT_OS_CALLS = 13,
    SORT_HARDWARE = 14,
    SORT_FREQUENCY = 15,
    SORT_OVERLAP = 31
};
enum { AFTER_COUNTERS = 63 };

/* The Python exporter numbers the layers that are present, in their `python_order`. */
unsigned python_sort_index(const struct exporter *exporter, unsigned order);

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
void add_mark_layer(struct timeline *timeline);
void add_device_mark_layer(struct timeline *timeline);
void add_os_call_layer(struct timeline *timeline);
void add_counter_layers(struct timeline *timeline);
void add_overlap_layer(struct timeline *timeline);
void add_ccu_layer(struct timeline *timeline);
void add_dpu_layer(struct timeline *timeline);
void add_fused_layer(struct timeline *timeline);
void add_block_layer(struct timeline *timeline);
void add_pipe_layer(struct timeline *timeline);

enum copy_purpose { COPY_OF_CAPTURE, COPY_OF_ALL, COPY_FOR_PERFETTO };

/* In place of all others, for a profile that was read from a timeline. */
void add_copied_layers(struct timeline *timeline, enum copy_purpose purpose);

/* After those, since its flows end in them. */
void add_framework_layers(struct timeline *timeline);

uint32_t declare_call_process(struct timeline *timeline);
/* A task's lane: its stream, or the graph's logical stream of which that is a part. */
struct track_id stream_lane(const struct profile *profile, uint32_t pid, struct task_id id);
uint32_t declare_hardware_process(struct timeline *timeline, const struct device *device);
