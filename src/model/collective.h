/* Communication between ranks. */
#pragma once

#include "base/texts.h"
#include "base/time.h"

enum { NO_PLANE = -1 };

/* What one communication task does; interned, so it has no padding. */
struct movement {
    uint64_t notify, bytes;
    double estimated_us;
    text_id name, group_hash, group;
    uint32_t local_rank, remote_rank, ranks;
    int32_t plane;
    uint16_t transport, link, data_type, rdma;
    uint32_t reported; /* 0 if the host only said that the task communicates */
};

/* A size of all ones in 32 or 64 bits means that it is not known. */
static inline uint64_t movement_bytes(const struct movement *movement)
{
    return movement->bytes == UINT32_MAX || movement->bytes > INT64_MAX ? 0 : movement->bytes;
}

/* What a collective was asked to do; interned, so it has no padding. */
struct request {
    uint64_t count;
    text_id algorithm, group_hash, group;
    uint16_t data_type;
    int8_t relay, retry;
};

/* One run of one communication task. */
struct transfer {
    uint32_t task, movement, collective;
    int32_t plane;
    bool is_master;
};

/* One run of a collective. */
struct collective {
    struct interval span; /* from its first master task to its last */
    struct request request;
    text_id name, op_type;
    uint32_t call, model, ranks;
    uint32_t first_transfer, transfer_count; /* by plane, then by start */
    bool point_to_point;
    bool fused;    /* the communication half of an MC2 operator */
    uint32_t step; /* see step_of_collective */
};

/* Both go by a name such as hcom_allReduce__612_4_1, whose type is hcom_allReduce_. */
bool is_point_to_point(const char *name);
size_t collective_type_length(const char *name);

/* Most files know a group by the runtime's hash of its name, whose last digits are in the names of
 * its collectives. If this one's differ, the group's name itself is given. */
text_id hash_of_group_name(struct texts *texts, text_id group, const char *collective);
