/* What a program marks with msproftx or mstx, and the calls into the operating system. */
#pragma once

#include "model/task.h"

struct mark {
    struct interval span;
    uint64_t id, payload;
    uint32_t pid, thread, type, category;
    int32_t payload_type, message_type;
    text_id message, domain;
    bool has_domain; /* mstx: it has an id, and no category or payload */
    bool reached_device;
};

typedef ARRAY(struct mark) mark_list;

/* One passage of a mark or a range on a stream. A graph passes it once for each replay. */
struct device_mark {
    struct interval span;
    uint64_t id;
    uint32_t mark; /* or NO_INDEX */
    uint32_t model;
    struct task_id task;
};

/* As the vendor numbers them: above every call, with the first for marks that have no id. */
static inline uint64_t mark_connection(bool has_id, uint64_t id)
{
    return UINT64_C(4000000000) + (has_id ? id + 1 : 0);
}

struct os_call {
    struct interval span;
    uint32_t thread;
    text_id name;
};

typedef ARRAY(struct os_call) os_call_list;
