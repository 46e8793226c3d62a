/* The start of a record of task_track, which is all that dividing a capture needs of it. */
#pragma once

#include "read/decode/decoder.h"

enum track_role { TRACK_OF_TASK, TRACK_OF_FLIP, TRACK_OF_DPU, TRACK_OF_MAINTENANCE };

struct track_head {
    struct report_head report;
    enum track_role role;
    uint32_t type;
    uint16_t device, stream, task, flips;
};

static inline struct track_head read_track_head(struct cursor *in)
{
    enum { TYPE_MAINTENANCE = 6, TYPE_FLIP = 98 };
    struct track_head head = {.report = read_report_head(in)};
    head.device = read_u16(in);
    head.stream = read_u16(in);
    head.task = read_u16(in);
    head.flips = read_u16(in);
    head.type = (uint32_t)read_u64(in);
    head.role = head.type == TYPE_MAINTENANCE ? TRACK_OF_MAINTENANCE
                : head.device >= FIRST_DPU    ? TRACK_OF_DPU
                : head.type == TYPE_FLIP      ? TRACK_OF_FLIP
                                              : TRACK_OF_TASK;
    return head;
}

static inline struct flip flip_of_track(const struct track_head *head, instant time)
{
    return (struct flip){time, head->task, head->device, head->stream, head->flips};
}
