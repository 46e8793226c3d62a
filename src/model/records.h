/* Records as they were decoded, before anything is joined. */
#pragma once

#include "base/diagnostics.h"
#include "model/call.h"
#include "model/collective.h"
#include "model/cpu_profile.h"
#include "model/framework.h"
#include "model/mark.h"
#include "model/samples.h"
#include "model/units.h"

/* Something that a thread reported about the call that it was in. */
struct host_note {
    instant time;
    union {
        uint32_t thread;
        uint32_t call; /* in its place, once index_notes has found it */
    };
    uint32_t subject; /* the operator's name; for a communication task, its context */
    uint32_t detail;  /* in the list's `details` */
} __attribute__((packed, aligned(4)));

struct note_list {
    ARRAY(struct host_note) notes;
    struct interner details;
};

struct node_detail {
    text_id op_type;
    uint32_t task_type, blocks, mix_blocks;
    uint16_t hf32, is_static;
};

struct tensor_detail {
    uint32_t is_output, format, type, shape[TENSOR_DIMENSIONS];
};

/* The host queued a task. */
struct track {
    instant time;
    struct task_id id;
    uint32_t thread;
    text_id type, binary;
    uint32_t geometry; /* in `geometries`, or NO_INDEX */
    uint16_t device, batch;
};

/* The tail of a track, which newer runtimes fill. Its meaning depends on the task's type. */
struct geometry {
    uint16_t words[6];
};

/* The task ids of a stream wrapped, or the stream was destroyed. */
struct flip {
    instant time;
    uint32_t task;
    uint16_t device, stream, number;
};

typedef ARRAY(struct flip) flip_list;

enum { FLIP_DESTROYS_STREAM = UINT16_MAX };

struct copy_request {
    instant time;
    uint64_t bytes, largest_piece;
    uint32_t thread;
    uint16_t direction;
};

/* The streams of a group whose communication the AI CPU drives. */
struct aicpu_group {
    text_id group_hash, group;
    uint32_t driver_stream, stream_count, streams[8];
};

/* A stream began to be captured into an ACL graph, or a graph was destroyed. */
struct stream_capture {
    instant time;
    uint16_t device, stream, model;
    uint16_t original; /* the program's stream, whose work goes to `stream` of the graph */
    bool ends;
};

/* An operator in an ACL graph. */
struct captured_operator {
    instant time;
    uint64_t key;
    text_id name, attributes;
    uint32_t tensors;
    struct node_detail node;
};

static inline uint64_t captured_key(uint16_t device, uint16_t stream, uint32_t task)
{
    return pair_key((uint32_t)device << 16 | stream, task);
}

struct captured_operators {
    ARRAY(struct captured_operator) operators;
    struct interner tensors;
};

struct fusion {
    instant time;
    uint64_t bytes[5]; /* input, output, weight, workspace, total */
    uint32_t thread, part_count;
    text_id name, parts[8];
    uint32_t model; /* found when linking, as is its name */
    text_id model_name;
};

/* Memory that a static graph sets aside for an operator, or for all if the name is NO_INDEX. */
struct planned_block {
    int64_t bytes;
    uint64_t first_node, last_node; /* the last is UINT32_MAX if it is never released */
    text_id name, model_name;
    uint32_t graph;
};

/* What the graph engine reports. */
struct engine_records {
    ARRAY(struct fusion) fusions; /* by time, as are the events */
    ARRAY(struct planned_block) planned_blocks;
    memory_event_list memory;
    ARRAY(struct memory_block) blocks; /* found when linking */
    struct map logical_streams;        /* of streams that are parts of a longer one */
};

struct aicpu_operator {
    struct interval span;
    struct task_id id;
    double compute_us, copy_us, task_us, dispatch_us, total_us;
    text_id name; /* found when linking */
};

/* The preprocessing of input data did something with a queue. */
struct queue_action {
    instant time;
    text_id action, queue;
    uint64_t queued;
};

/* An operator waited for input data. */
struct queue_wait {
    instant time;                     /* of the report, or NO_INSTANT */
    int64_t start_us, end_us, queued; /* by the AI CPU's own clock */
    bool is_get_next;
};

/* What the AI CPU reports about its operators and their input. */
struct aicpu_records {
    ARRAY(struct aicpu_operator) operators;
    ARRAY(struct queue_action) queue_actions;
    ARRAY(struct queue_wait) queue_waits;
};

struct step_mark {
    instant time;
    uint64_t index;
    struct task_id id;
    uint32_t model;
    uint16_t tag;
};

struct level_change {
    instant time;
    uint32_t value;
};

typedef ARRAY(struct level_change) level_list;

/* One task's counters in a unit outside the cores. */
struct event_reading {
    struct task_id id;
    uint64_t events[MOST_EVENTS];
};

typedef ARRAY(struct event_reading) event_reading_list;

/* What the AI CPU reports about the communication that it drives. */
struct aicpu_movement {
    instant time;
    struct task_id id;
    uint32_t movement;
};

struct aicpu_request {
    instant time;
    struct request request;
    uint32_t ranks;
    uint16_t driver_stream;
};

/* The first or last task on a collective's main stream. */
struct aicpu_bound {
    instant time;
    struct task_id id, driver;
    bool is_last;
};

/* A phase of one turn of a fused operator. */
struct turn_phase {
    instant start;
    picoseconds duration;
    struct task_id id;
    text_id name;
};

typedef ARRAY(struct turn_phase) turn_phase_list;

/* When a reading of counters was made, and of which task. */
struct counter_origin {
    instant time;
    struct task_id id;
    uint32_t reading;
};

struct device_records {
    task_list tasks;     /* by start */
    task_list cpu_tasks; /* those that bypass the task log */
    struct aicpu_records aicpu;
    counter_list counters;
    ARRAY(struct counter_origin) counter_origins;
    flip_list flips;
    ARRAY(struct step_mark) marks;
    level_list frequencies;
    event_reading_list l2_readings, soc_l2_readings; /* from two files */
    event_reading_list tlb_readings, fault_readings;
    struct cpu_profile cpus[DEVICE_CPUS];
    ARRAY(struct aicpu_movement) aicpu_movements;
    struct interner aicpu_details;
    ARRAY(struct aicpu_request) aicpu_requests;
    ARRAY(struct aicpu_bound) aicpu_bounds;
    turn_phase_list turn_phases;
    struct unit_reports units;
    ARRAY(struct channel_delay) channel_delays;
    bool has_task_log;
};

/* How much of one kind of data was read. */
struct kind_tally {
    const char *folder, *kind;
    uint64_t bytes, records, skipped;
    bool decoded;
};

typedef ARRAY(struct kind_tally) tally_list;

struct records {
    bool wide_stream_ids;
    call_list calls; /* by start; of two that start together, the higher level first */
    call_kind_list call_kinds;
    struct interner call_sites;
    bool ticks_share_instants;  /* the host's counter is finer than a nanosecond */
    ARRAY(struct track) tracks; /* by time, as are the notes */
    struct interner geometries;
    flip_list flips;
    struct note_list nodes, attributes, tensors, node_contexts, context_ranges, movements, requests;
    ARRAY(struct copy_request) copies;
    ARRAY(struct aicpu_group) aicpu_groups;
    ARRAY(struct stream_capture) stream_captures;
    struct captured_operators captured;
    ccu_instruction_list ccu_instructions;
    dpu_task_list dpu_tasks, dpu_transfers;
    struct map dpu_kernels; /* their names, by DPU and task */
    struct map model_names;
    struct engine_records engine;
    mark_list marks;
    os_call_list os_calls;
    series_list series;
    struct device_records *devices; /* as in the setup */
    tally_list tallies;
    bool host_damaged;
};
