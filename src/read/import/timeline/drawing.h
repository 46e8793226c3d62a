/* What a timeline draws, gathered from all its slices. Events come in any order, and often before
 * the names of their processes, so what depends on another event waits here until the end. */
#pragma once

#include "io/timeline_event.h"
#include "read/import/builder.h"

enum layer_role { ROLE_OTHER, ROLE_CALLS, ROLE_COMMUNICATION, ROLE_FRAMEWORK, ROLE_OS_CALLS };

struct drawn_process {
    int64_t pid, sort_index;
    int64_t device; /* its id, or ANY_DEVICE */
    text_id name;
    bool is_host;
};

struct drawn_thread {
    int64_t tid;
    uint32_t process;
    text_id name;
};

#define NO_CONNECTION UINT32_MAX

struct drawn_task {
    instant start;
    picoseconds duration;
    struct task_id id;
    uint32_t thread, connection, model;
    text_id name, type;
    uint16_t batch;
};

struct drawn_transfer {
    instant start;
    picoseconds duration;
    struct task_id id;
    uint32_t thread, movement; /* among the drawing's, which lack their group and plane */
};

/* A slice that only its process can explain. `detail` is an interned struct slice_detail. */
struct unplaced_slice {
    struct interval span;
    uint32_t thread, connection, detail;
    text_id name;
};

/* Without padding. */
struct slice_detail {
    uint64_t count;
    text_id algorithm;
    uint32_t model, ranks, task;
    uint16_t data_type, stream;
    int16_t relay, retry;
};

struct drawn_step {
    struct step step;
    uint32_t thread;
};

enum arrow_kind { ARROW_LAUNCH, ARROW_OPERATOR, ARROW_MARK, ARROW_QUEUE, ARROW_KINDS };

struct arrow_end {
    uint64_t id;
    instant time;
    uint32_t thread;
};

typedef ARRAY(struct arrow_end) arrow_end_list;

struct drawn_sample {
    instant time;
    double value;
    uint32_t thread;
    text_id curve, key;
};

struct drawn_copy {
    uint32_t task;
    struct copy copy;
};

/* What the name of a call says. */
struct call_title {
    uint16_t level;
    text_id name;
};

struct drawing {
    struct builder *builder;
    int64_t device_of_file; /* in the layout of 2023; else ANY_DEVICE */
    uint64_t events;
    const char *limit; /* the one that was passed, or NULL */
    ARRAY(struct drawn_process) processes;
    ARRAY(struct drawn_thread) threads;
    struct interner process_keys, thread_keys, movements, details, call_names;
    uint32_t last_thread;
    ARRAY(struct call_title) call_titles; /* by call name */
    index_array call_connections;         /* by call */
    index_array mark_threads;             /* by mark */
    ARRAY(struct drawn_task) tasks;
    ARRAY(struct drawn_copy) copies;
    ARRAY(struct drawn_transfer) transfers;
    ARRAY(struct unplaced_slice) slices;
    ARRAY(struct drawn_step) steps;
    ARRAY(struct drawn_sample) samples;
    arrow_end_list tails[ARROW_KINDS], heads[ARROW_KINDS];
    /* At the end. */
    struct map call_of_connection, launch_arrows[ARROW_OPERATOR + 1], call_of_tail;
    bool has_launch_arrows;
    index_array connections; /* by launch */
};

static inline const struct drawn_process *process_of(const struct drawing *drawing, uint32_t thread)
{
    return &drawing->processes.at[drawing->threads.at[thread].process];
}

static inline const char *drawn_text(const struct drawing *drawing, text_id text)
{
    return profile_text(drawing->builder->profile, text);
}

static inline struct device *device_of(const struct drawing *drawing, uint32_t thread)
{
    return device_for(drawing->builder, process_of(drawing, thread)->device);
}

/* A key for a moment on a thread. */
static inline uint64_t moment_key(uint64_t thread, instant time)
{
    return hash_mix(thread + 1, 0x9E3779B97F4A7C15) + (uint64_t)time;
}

/* gather.c */
void gather_event(void *context, const struct node *node);
/* `title` is such as AscendCL@aclrtMalloc. */
uint32_t add_titled_call(struct drawing *drawing, const char *title, struct interval span,
                         uint32_t thread, const struct node *args);

/* These put the rest into the profile, in this order. */
void settle_processes(struct drawing *drawing);
void settle_host(struct drawing *drawing);
void settle_tasks(struct drawing *drawing);
void settle_communication(struct drawing *drawing);
void settle_marks_and_steps(struct drawing *drawing);
void settle_samples(struct drawing *drawing);

enum layer_role role_of(const struct drawing *drawing, uint32_t thread);
/* The call that launched what starts then on that thread, or NO_INDEX. */
uint32_t launching_call(struct drawing *drawing, uint32_t connection, uint32_t thread,
                        instant time);
/* For each moment at which an arrow of that kind ends, the index of its tail. */
struct map tails_by_head(const struct drawing *drawing, enum arrow_kind kind);
