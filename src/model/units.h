/* What the Ascend 950 reports beside its tasks: of its collective unit (CCU), its DPUs, the parts
 * of fused tasks, the blocks of kernels, and the pipes of some cores. */
#pragma once

#include "model/collective.h"

enum { CCU_PEERS = 16, NO_REDUCTION = 255 };

/* What the host says of a loop or a wait in a CCU's program. */
struct ccu_instruction {
    struct task_id id;
    uint64_t bytes; /* of a loop, as are the reduction and the types */
    uint32_t mask;  /* of a wait */
    uint16_t place, channels[CCU_PEERS];
    uint8_t channel_count, die, reduction, input_type, output_type;
    bool is_wait;
};

/* The CCU ran a loop, or waited for its peers. A start is NO_INSTANT if it did not. */
struct ccu_mission {
    struct task_id id;
    instant loop_start, wait_start;
    picoseconds loop, waits[CCU_PEERS]; /* by the peer's rank */
    uint16_t loop_place, wait_place;
    /* The rest is found when linking. */
    uint16_t slowest_channel;
    uint32_t slowest_delay;       /* its worst mean until the wait ended, in ticks; 0 if unknown */
    uint32_t instruction, launch; /* either may be NO_INDEX */
};

static inline bool is_wait(const struct ccu_mission *mission)
{
    return mission->wait_start != NO_INSTANT;
}

/* Of equals, the highest rank. */
static inline unsigned last_peer(const struct ccu_mission *mission)
{
    unsigned last = 0;
    for (unsigned rank = 1; rank < CCU_PEERS; rank++)
        last = mission->waits[rank] >= mission->waits[last] ? rank : last;
    return last;
}

/* Of its wait, if it has one. */
static inline struct interval mission_span(const struct ccu_mission *mission)
{
    instant start = is_wait(mission) ? mission->wait_start : mission->loop_start;
    picoseconds length = is_wait(mission) ? mission->waits[last_peer(mission)] : mission->loop;
    return (struct interval){start, start + to_nanoseconds(length)};
}

struct channel_delay {
    instant time;
    uint32_t ticks;
    uint16_t channel;
};

struct dpu_task {
    struct interval span;
    struct task_id id;
    uint32_t thread;
    text_id name, type;
    uint16_t dpu;
    bool is_transfer;
    /* The rest is a transfer's. */
    uint8_t reduction;
    uint16_t npu;
    uint32_t aicpu_task;
    struct movement movement;
};

typedef ARRAY(struct dpu_task) dpu_task_list;
typedef ARRAY(struct ccu_instruction) ccu_instruction_list;

enum fused_unit {
    FUSED_UNKNOWN,
    FUSED_CPU,
    FUSED_AI_CPU,
    FUSED_AI_CORE,
    FUSED_CCU_0,
    FUSED_CCU_1,
    FUSED_UNITS
};

/* One unit's share of a fused task. Until it is linked, one of its two times is NO_INSTANT. */
struct fused_part {
    struct interval span;
    uint32_t task;
    uint16_t accelerator;
    uint8_t entry_type, unit, mission;
};

/* One block of a kernel on one core. Linking keeps each task's first and last on a kind of core. */
struct block_run {
    struct interval span;
    uint32_t task; /* its id until it is linked, and then its place among the device's */
    uint8_t core, core_kind;
    bool is_last;
};

enum { CORES_IN_GROUP = 3 /* a cube core, then two vector cores */, CORE_PIPES = 7 };

/* A pipe was busy; or it passed a checkpoint, which takes no time. */
struct pipe_run {
    instant start;
    picoseconds duration;
    uint16_t block;
    uint8_t group, core, pipe;
};

/* Those of one device. */
struct unit_reports {
    ARRAY(struct ccu_mission) missions;
    ARRAY(struct fused_part) fused_parts;
    ARRAY(struct block_run) blocks;
    ARRAY(struct pipe_run) pipe_runs;
};
