/* task_memory_info: each block that the graph engine allocates or releases for an operator. */
#include "read/decode/kinds.h"

static void read_event(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct memory_event event = {.thread = head.thread, .pool = POOL_GRAPH_ENGINE};
    event.address = read_u64(&in);
    event.size = (int64_t)read_u64(&in); /* negative for a release */
    event.owner = hashed_name(decoding, read_u64(&in));
    event.allocated = (int64_t)read_u64(&in);
    event.reserved = (int64_t)read_u64(&in);
    event.device = read_u32(&in);
    event.action = event.size < 0 ? MEMORY_FREE : MEMORY_ALLOCATE;
    event.active = event.stream = NOT_RECORDED;
    if (host_instant(decoding, head.tick, &event.time))
        array_push(&decoding->records->engine.memory, event);
}

const struct kind OPERATOR_MEMORY = {ADDITIONAL_REPORTS("additional.task_memory_info"),
                                     .loss = "allocations or releases are missing",
                                     .read_record = read_event};
