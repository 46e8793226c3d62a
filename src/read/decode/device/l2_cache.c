/* l2_cache.data: eight counters a task. */
#include "read/decode/device/stars.h"
#include "read/decode/kinds.h"

enum { L2_BYTES = 72, L2_EVENTS = 8 };

static void read_l2(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 2); /* task_type */
    struct event_reading reading = {.id = read_id(decoding, &in)};
    skip_bytes(&in, 2); /* reserved */
    uint64_t all_bits = 0;
    for (size_t i = 0; i < L2_EVENTS; i++)
        all_bits |= reading.events[i] = read_u64(&in);
    /* There is no mark, but no task makes 2^56 requests. */
    if (all_bits >> 56)
        skip_damaged(decoding, "junk in place of a record");
    else
        array_push(&decoding->device->l2_readings, reading);
}

const struct kind L2_CACHE = {.stems = {"l2_cache.data"},
                              .sides = ON_DEVICE,
                              .loss = "rows of l2_cache are missing",
                              .format = PLAIN_RECORDS(L2_BYTES),
                              .read_record = read_l2};
