/* aicpu.data: what programs on the AI CPU report, in the host's format but with device ticks. */
#include "read/decode/communication.h"
#include "read/decode/device/aicpu_operators.h"
#include "read/decode/device/stars.h"
#include "read/decode/kinds.h"

enum {
    OPERATOR = 0,
    PREPROCESSING = 1,
    QUEUE_WAIT = 3,
    COMMUNICATION_TURN = 4,
    COMPUTE_TURN = 5,
    REQUEST = 10,
    FLIP = 11,
    MAIN_STREAM_BOUND = 12,
    TWO_MOVEMENTS = 13,
};

/* A turn is a row of ticks, with a phase between each and the next. */
static void read_turn(struct decoding *decoding, struct cursor in, const char *const *phases,
                      size_t count)
{
    struct cursor ticks = in;
    skip_bytes(&in, 8 * (count + 1) + 12); /* the ticks, dataLen, deviceId */
    struct task_id id = read_id(decoding, &in);
    skip_bytes(&in, 2); /* version, commTurn or computeTurn */
    unsigned turn = read_u8(&in);
    uint64_t start = read_u64(&ticks);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = read_u64(&ticks);
        struct turn_phase phase = {
            .duration = clock_duration(&decoding->folder->device_counter, start, end), .id = id};
        /* A phase that a turn did not reach has no tick. */
        if (start && phase.duration >= 0 && device_instant(decoding, start, &phase.start)) {
            char *name = format_text("%s %u", phases[i], turn);
            phase.name = text_add(decoding->texts, name);
            memory_release(name);
            array_push(&decoding->device->turn_phases, phase);
        }
        start = end;
    }
}

/* Where a record has room for a whole task id, the 950 leaves the stream's field to the stream. */
static struct task_id whole_id(const struct decoding *decoding, uint16_t stream, uint32_t task)
{
    return decoding->setup->chip->task_log == LOG_STARS_WIDE
               ? (struct task_id){task, stream, NO_CONTEXT}
               : unpack_id(decoding, stream, (uint16_t)task, ENTRY_AI_CPU);
}

static void read_movement(struct decoding *decoding, struct cursor *in)
{
    enum { MOVEMENT_BYTES = 116, GROUP_OFFSET = 16 };
    struct cursor part = {in->at, MIN(in->left, MOVEMENT_BYTES)}, group = part;
    skip_bytes(in, MOVEMENT_BYTES);   /* `part` */
    skip_bytes(&group, GROUP_OFFSET); /* itemId, cclTag */
    if (!read_u64(&group))            /* the second half of a record may be unused */
        return;
    struct movement movement = read_movement_head(decoding, &part);
    skip_bytes(&part, 4); /* stage */
    movement.notify = read_u64(&part);
    uint64_t tick = read_u64(&part);
    movement.estimated_us = read_f64(&part);
    skip_bytes(&part, 16); /* srcAddr, dstAddr */
    movement.bytes = read_u64(&part);
    uint32_t task = read_u32(&part);
    skip_bytes(&part, 4); /* reserve */
    struct aicpu_movement report = {.id = whole_id(decoding, read_u16(&part), task)};
    movement.plane = read_u16(&part);
    skip_bytes(&part, 1); /* opType */
    movement.data_type = read_u8(&part);
    movement.link = read_u8(&part);
    movement.transport = read_u8(&part);
    movement.rdma = read_u8(&part);
    report.movement = intern(&decoding->device->aicpu_details, &movement, sizeof movement);
    if (device_instant(decoding, tick, &report.time))
        array_push(&decoding->device->aicpu_movements, report);
}

static void read_aicpu_request(struct decoding *decoding, struct cursor in, instant time)
{
    struct aicpu_request report = {.time = time, .request = read_request(decoding, &in)};
    report.ranks = read_u32(&in);
    uint16_t stream = read_u16(&in);
    report.driver_stream = whole_id(decoding, stream, read_u32(&in)).stream;
    array_push(&decoding->device->aicpu_requests, report);
}

static void read_bound(struct decoding *decoding, struct cursor in, instant time)
{
    enum { FIRST_TASK, LAST_TASK };
    struct aicpu_bound bound = {.time = time, .driver = read_id(decoding, &in)};
    bound.id = read_id(decoding, &in);
    uint16_t which = read_u16(&in);
    bound.is_last = which == LAST_TASK;
    if (which <= LAST_TASK)
        array_push(&decoding->device->aicpu_bounds, bound);
}

static void read_report(struct decoding *decoding, struct cursor in)
{
    static const char *const COMMUNICATION_PHASES[] = {"StartServer",       "TaskWaitRequest",
                                                       "TaskOrchestration", "TaskLaunch",
                                                       "TaskExecute",       "Finalize"};
    static const char *const COMPUTE_PHASES[] = {"WaitCompute", "Compute"};
    struct report_head head = read_report_head(&in);
    instant time;
    switch (head.type) {
    case OPERATOR:
        read_aicpu_operator(decoding, in);
        break;
    case PREPROCESSING:
        if (device_instant(decoding, head.tick, &time))
            read_preprocessing(decoding, in, time);
        break;
    case QUEUE_WAIT:
        read_queue_wait(decoding, in, head.tick);
        break;
    case COMMUNICATION_TURN:
        read_turn(decoding, in, COMMUNICATION_PHASES, COUNT_OF(COMMUNICATION_PHASES));
        break;
    case COMPUTE_TURN:
        read_turn(decoding, in, COMPUTE_PHASES, COUNT_OF(COMPUTE_PHASES));
        break;
    case REQUEST:
        if (device_instant(decoding, head.tick, &time))
            read_aicpu_request(decoding, in, time);
        break;
    case MAIN_STREAM_BOUND:
        if (device_instant(decoding, head.tick, &time))
            read_bound(decoding, in, time);
        break;
    case TWO_MOVEMENTS:
        read_movement(decoding, &in);
        read_movement(decoding, &in);
        break;
    case FLIP: /* not needed: these reports are matched to tasks by time */
        break;
    default:
        skip_unknown_type(decoding);
    }
}

const struct kind AICPU_REPORTS = {DEVICE_RECORDS(ADDITIONAL_BYTES, is_report, "aicpu.data"),
                                   .loss = "AI CPU details are missing", .read_record = read_report,
                                   .state_bytes = sizeof(struct group_cache)};
