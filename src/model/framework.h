/* What torch_npu or MindSpore recorded beside a capture. */
#pragma once

#include "base/texts.h"
#include "base/time.h"

enum framework_kind { FRAMEWORK_NONE, FRAMEWORK_TORCH, FRAMEWORK_MINDSPORE };

/* What all runs of one operator with one set of arguments share. TEXT_EMPTY was not recorded. */
struct label {
    text_id name, shapes, types, stack, modules, flops, custom_info;
    bool is_python; /* a frame of the interpreter, which MindSpore records as an operator */
    bool launches;  /* by its name, it is where MindSpore calls the runtime */
    bool is_step, is_module;
    uint32_t instance; /* of a module, among those of its class on its thread */
    uint64_t step;
};

#define NO_FLOW UINT64_MAX

/* Something that a host thread did. The lists below say what `number` and `link` are. */
struct range {
    struct interval span;
    uint64_t number;
    uint32_t pid, thread, label, link;
    uint32_t forward_thread; /* of a backward operator; else 0 */
    bool hidden;             /* outside the window */
};

/* By start; of two that start together, the longer first. */
typedef ARRAY(struct range) range_list;

enum memory_action { MEMORY_ALLOCATE, MEMORY_FREE, MEMORY_BLOCK_FREE, MEMORY_ACTIONS };
enum memory_pool { POOL_FRAMEWORK, POOL_WORKSPACE, POOL_GRAPH_ENGINE, POOL_APPLICATION };
enum { NOT_RECORDED = -1 };

/* Sizes are bytes. They and the stream may be NOT_RECORDED. */
struct memory_event {
    instant time;
    uint64_t address;
    int64_t size, allocated, reserved, active, stream;
    uint32_t thread, device;
    text_id owner;
    uint8_t action, pool;
    bool external; /* from an allocator that the program plugged in */
    bool hidden;   /* outside the window */
};

typedef ARRAY(struct memory_event) memory_event_list;

/* The life of one allocation: its event for each action, or NO_INDEX. */
struct memory_block {
    uint32_t events[MEMORY_ACTIONS];
};

struct framework_step {
    uint64_t number;
    struct interval host;
};

struct framework {
    enum framework_kind kind;
    const char *source; /* the file of operators, for messages */
    bool level0;
    ARRAY(struct label) labels;
    range_list operators;     /* torch's sequence number or MindSpore's flow; the parent */
    range_list enqueues;      /* the correlation id or flow; the operator that holds it */
    range_list dequeues;      /* the correlation id; its enqueue */
    range_list python_calls;  /* its id; its caller's id */
    range_list collections;   /* of garbage */
    index_array shape_labels; /* MindSpore's recorded shapes, which have no times */
    memory_event_list memory; /* by time */
    ARRAY(struct memory_block) blocks;
    ARRAY(struct framework_step) steps; /* in order; no two overlap */
    uint32_t *operator_of_call;         /* for each call that launches, or NO_INDEX; may be NULL */
    instant *queued_at; /* for each call, when the task queue got it, or NO_INSTANT; may be NULL */
};

static inline const struct label *label_of(const struct framework *framework,
                                           const struct range *range)
{
    return &framework->labels.at[range->label];
}

/* NO_INDEX if the call is that, or belongs to no operator. */
static inline uint32_t operator_of_call(const struct framework *framework, uint32_t call)
{
    return call == NO_INDEX || !framework->operator_of_call ? NO_INDEX
                                                            : framework->operator_of_call[call];
}

static inline struct label label_named(text_id name)
{
    return (struct label){name,
                          TEXT_EMPTY,
                          TEXT_EMPTY,
                          TEXT_EMPTY,
                          TEXT_EMPTY,
                          TEXT_EMPTY,
                          .custom_info = TEXT_EMPTY};
}

void sort_ranges(range_list *ranges);
