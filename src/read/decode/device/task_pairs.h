/* A task log has one record for a task's start and one for its end. */
#pragma once

#include "read/decode/decoder.h"

struct task_edge {
    uint64_t tick;
    struct task_id id;
    uint8_t entry_type;
    bool is_end;
};

typedef ARRAY(struct task_edge) edge_list;

/* To be the `state` of a kind that uses these functions. */
struct edge_state {
    edge_list edges; /* not yet paired */
    task_list tasks;
    struct map running;
    uint64_t paired_until, unstarted;
    uint32_t ended;
    text_id type_names[2][UINT8_MAX + 1]; /* of entries and of contexts, once they are met */
};

void expect_edges(struct decoding *decoding, uint64_t count);
void add_edge(struct decoding *decoding, const struct task_edge *edge);
/* Makes tasks, in order of start, and releases the edges. */
void pair_edges(struct decoding *decoding, task_list *tasks);
void finish_task_log(struct decoding *decoding);

/* For a device whose dev_start.log is lost: its first task starts with the capture. */
void anchor_to_first_task(struct folder *folder, const struct setup *setup);
