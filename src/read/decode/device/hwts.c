/* Chips with the older HWTS scheduler: hwts.data is the task log, aicore.data the counters.
 * Platform 2 logs the tasks of its vector cores apart, in hwts.aiv_data. */
#include "read/decode/device/counters.h"
#include "read/decode/device/stars.h"
#include "read/decode/device/task_pairs.h"
#include "read/decode/kinds.h"

enum { LOG_BYTES = 64, COUNTER_BYTES = 128, EVENTS = 8, FUNCTION_BITS = 7, LAST_EDGE = 1 };

static void read_log(struct decoding *decoding, struct cursor in)
{
    enum { HWTS_COPY = 9, STARS_COPY = 11 };
    unsigned function = read_u8(&in) & FUNCTION_BITS;
    uint8_t type = read_u8(&in);
    skip_bytes(&in, 4); /* hex6bd3, reserved1 (2) */
    uint16_t task = read_u16(&in);
    struct task_edge edge = {.tick = read_u64(&in),
                             .entry_type = type == HWTS_COPY ? STARS_COPY : type,
                             .is_end = function == LAST_EDGE};
    edge.id = unpack_id(decoding, read_u16(&in), task, type);
    if (function > LAST_EDGE)
        skip_unknown_type(decoding);
    else
        add_edge(decoding, &edge);
}

static void read_counters(struct decoding *decoding, struct cursor in)
{
    struct counter_values values = {0};
    skip_bytes(&in, 6); /* type and count, reserved, hex6bd3, reserved (2) */
    uint16_t task = read_u16(&in);
    skip_bytes(&in, 8); /* two words that no reader names */
    values.cycles = read_u64(&in);
    skip_bytes(&in, 8); /* ovcycle */
    for (size_t i = 0; i < EVENTS; i++)
        values.events[i] = read_u64(&in);
    struct task_id id = unpack_id(decoding, read_u16(&in), task, ENTRY_AI_CORE);
    add_reading(decoding->device, NO_INSTANT, id, (struct counter_reading){0}, &values);
}

static bool has_hwts(const struct setup *setup, const struct folder *folder)
{
    (void)folder;
    return setup->chip->task_log == LOG_HWTS;
}

static bool has_task_counters(const struct setup *setup, const struct folder *folder)
{
    return has_hwts(setup, folder) && !setup->samples_cores;
}

const struct kind HWTS_TASK_LOG = {
    DEVICE_RECORDS(LOG_BYTES, is_device_record, "hwts.data", "hwts.aiv_data"),
    .loss = "tasks are missing",
    .read_record = read_log,
    .finish = finish_task_log,
    .state_bytes = sizeof(struct edge_state),
    .applies = has_hwts,
    .pass = PASS_WORK};
const struct kind HWTS_COUNTERS = {DEVICE_RECORDS(COUNTER_BYTES, is_device_record, "aicore.data"),
                                   .loss = "some kernels have no counters",
                                   .read_record = read_counters, .applies = has_task_counters,
                                   .pass = PASS_WORK};
