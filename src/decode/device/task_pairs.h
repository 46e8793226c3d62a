/* A task log has one record for a task's start and one for its end. */
#pragma once

#include "decode/decoder.h"

struct task_edge {
    uint64_t tick;
    struct task_id id;
    text_id device_type;
    uint8_t entry_type;
    bool is_end;
};

typedef ARRAY(struct task_edge) edge_list;

/* Makes the device's tasks, and releases the edges. Their ticks must be valid times. */
void pair_edges(struct decoding *decoding, edge_list *edges);
