/* ts_track.data: the task scheduler's own events. */
#include "read/decode/device/stars.h"
#include "read/decode/device/task_pairs.h"
#include "read/decode/kinds.h"

enum {
    TRACK_BYTES = 40,
    TYPE_STEP = 10,
    TYPE_TASK_STATE = 12,
    TYPE_FLIP = 14,
    LAST_KNOWN_TYPE = 15
};

/* There is no mark, but a record states its own size. */
static bool is_track(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == TRACK_BYTES;
}

static void read_mark(struct decoding *decoding, struct cursor in, instant time)
{
    struct step_mark mark = {.time = time, .index = read_u64(&in)};
    mark.model = (uint32_t)read_u64(&in);
    if (decoding->setup->chip->task_log == LOG_STARS_WIDE) {
        mark.tag = read_u16(&in);
        uint16_t stream = read_u16(&in);
        mark.id = (struct task_id){read_u32(&in), stream, NO_CONTEXT};
    } else {
        uint16_t stream = read_u16(&in), task = read_u16(&in);
        mark.id = unpack_id(decoding, stream, task, ENTRY_PLACE_HOLDER);
        mark.tag = read_u16(&in);
    }
    array_push(&decoding->device->marks, mark);
}

static void read_flip(struct decoding *decoding, struct cursor in, instant time)
{
    struct flip flip = {.time = time, .stream = read_u16(&in)};
    flip.number = read_u16(&in);
    skip_bytes(&in, 2); /* reserved */
    flip.task = read_u16(&in);
    array_push(&decoding->device->flips, flip);
}

static void read_cpu_task(struct decoding *decoding, struct cursor in)
{
    enum { STARTED = 1, ENDED = 2 };
    struct task_edge edge = {.tick = read_u64(&in), .entry_type = ENTRY_AI_CPU};
    edge.id = read_id(decoding, &in);
    uint16_t type = read_u16(&in);
    uint8_t state = read_u8(&in);
    edge.is_end = state == ENDED;
    if (type == ENTRY_AI_CPU && (state == STARTED || state == ENDED))
        add_edge(decoding, &edge);
}

static void read_track(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 1); /* mode */
    uint8_t type = read_u8(&in);
    skip_bytes(&in, 6); /* bufSize, reserved (4) */
    instant time;
    if (type > LAST_KNOWN_TYPE)
        skip_unknown_type(decoding);
    else if (type == TYPE_TASK_STATE && decoding->setup->chip->cpu_tasks_in_track)
        read_cpu_task(decoding, in);
    else if (type != TYPE_STEP && type != TYPE_FLIP) /* the others repeat the task log */
        return;
    else if (device_instant(decoding, read_u64(&in), &time))
        (type == TYPE_STEP ? read_mark : read_flip)(decoding, in, time);
}

static void finish(struct decoding *decoding)
{
    pair_edges(decoding, &decoding->device->cpu_tasks);
}

const struct kind SCHEDULER_TRACK = {DEVICE_RECORDS(TRACK_BYTES, is_track, "ts_track.data"),
                                     .loss = "step marks may be missing", .read_record = read_track,
                                     .finish = finish, .state_bytes = sizeof(struct edge_state)};
