/* Work for the device: what the host launched, and each run of it. */
#pragma once

#include "model/counters.h"
#include "model/setup.h"
#include "model/tensor.h"
#include "model/vocabulary.h"

#define NO_MODEL UINT32_MAX

enum { NO_CONTEXT = UINT16_MAX };

/* Task ids wrap, so the batch counts the wraps. An FFTS+ task has several contexts. */
struct task_id {
    uint32_t task;
    uint16_t stream, context;
};

static inline uint64_t task_key(struct task_id id, uint16_t batch)
{
    return (uint64_t)id.stream << 48 | (uint64_t)id.context << 32 |
           (id.task ^ (uint32_t)batch << 16);
}

/* As the outputs print it. */
static inline uint32_t context_number(struct task_id id)
{
    return id.context == NO_CONTEXT ? UINT32_MAX : id.context;
}

enum kernel_flags {
    KERNEL_NOT_AN_OPERATOR = 1, /* a helper without a row in op_summary */
    KERNEL_COMMUNICATES = 2,    /* its time is not computing time */
    KERNEL_SCHEDULES = 4,       /* it drives a collective from the AI CPU */
    KERNEL_IS_COLLECTIVE = 8,   /* a collective on the vector cores, counted as communication */
};

/* An operator with its shapes; interned, so it has no padding. */
struct kernel {
    text_id name, op_type, task_type, state, hf32, attributes, grid, block;
    tensors_id inputs, outputs;
    uint32_t blocks, mix_blocks;
    uint32_t flags;
};

enum launch_flags {
    LAUNCH_UNSEEN = 1,       /* made up for a task that no host record names */
    LAUNCH_HAS_CONTEXTS = 2, /* an envelope: its contexts did the work */
    LAUNCH_COPY = 4,
    LAUNCH_FFTS = 8,
    LAUNCH_BOOKKEEPING = 16, /* does not by itself extend the device's busy period */
    LAUNCH_RAN = 32,
    LAUNCH_SIMT = 64,
    LAUNCH_ON_MAIN_STREAM = 128, /* of a collective */
    LAUNCH_OF_KERNEL = 256,      /* by its type, in a raw capture */
};

/* What many launches share; interned, so it has no padding. */
struct launch_kind {
    text_id type, binary;
    uint32_t model, device;
};

struct launch {
    instant time;
    struct task_id id;
    uint32_t call; /* or NO_INDEX, as are the next two */
    uint32_t kernel;
    uint32_t movement; /* if it is part of a collective */
    uint32_t kind;
    uint16_t batch, flags;
} __attribute__((packed, aligned(4)));

/* One run on the device. A launch in a graph runs many times. */
struct task {
    instant start;
    picoseconds duration;
    struct task_id id;
    uint32_t launch;
    uint32_t counters; /* where task_metrics finds them, or NO_INDEX */
    union {
        text_id device_type; /* see device_type_of */
        uint32_t replayed;   /* in its place if `is_replayed`: among the profile's `replays` */
    };
    uint32_t step; /* see step_of_task */
    uint16_t batch;
    uint8_t entry_type; /* of the queue entry, or of the context */
    bool is_replayed;   /* by a graph */
} __attribute__((packed, aligned(4)));

/* What the tasks of one type share in one run of a graph; interned. */
struct replayed_tasks {
    text_id device_type;
    uint32_t origin; /* the launch that started the graph, or NO_INDEX */
};

typedef ARRAY(struct task) task_list;

static inline instant task_end(const struct task *task)
{
    return task->start + to_nanoseconds(task->duration);
}

/* Whether the device itself logged it as running on a core. */
static inline bool task_runs_code(const struct task *task)
{
    unsigned type = task->entry_type;
    if (task->id.context == NO_CONTEXT)
        return type <= ENTRY_AIV;
    return type <= CONTEXT_AIV || type == CONTEXT_MIX_AIC || type == CONTEXT_MIX_AIV ||
           type == CONTEXT_AI_CPU;
}

struct copy {
    uint32_t launch;
    uint16_t direction;
    uint64_t bytes;
};
