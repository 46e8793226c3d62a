/* ts_track.data: the task scheduler's own events. */
#include "decode/device/stars.h"
#include "decode/kinds.h"

enum { TRACK_BYTES = 40, TYPE_STEP = 10, TYPE_FLIP = 14, LAST_KNOWN_TYPE = 15 };

/* There is no mark, but a record states its own size. */
static bool is_track(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == TRACK_BYTES;
}

static void read_mark(struct decoding *decoding, struct cursor in, instant time)
{
    struct step_mark mark = {.time = time, .index = read_u64(&in)};
    mark.model = (uint32_t)read_u64(&in);
    uint16_t stream = read_u16(&in), task = read_u16(&in);
    mark.id = unpack_id(decoding, stream, task, ENTRY_PLACE_HOLDER);
    mark.tag = read_u16(&in);
    array_push(&decoding->device->marks, mark);
}

static void read_flip(struct decoding *decoding, struct cursor in, instant time)
{
    struct flip flip = {.time = time, .stream = read_u16(&in)};
    flip.number = read_u16(&in);
    skip_bytes(&in, 2);
    flip.task = read_u16(&in);
    array_push(&decoding->device->flips, flip);
}

static void read_track(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 1);
    uint8_t type = read_u8(&in);
    skip_bytes(&in, 6);
    instant time;
    if (type > LAST_KNOWN_TYPE)
        skip_unknown_type(decoding);
    else if (type != TYPE_STEP && type != TYPE_FLIP) /* the others repeat the task log */
        return;
    else if (device_instant(decoding, read_u64(&in), &time))
        (type == TYPE_STEP ? read_mark : read_flip)(decoding, in, time);
}

const struct kind SCHEDULER_TRACK = {{"ts_track.data"},
                                     ON_DEVICE,
                                     "step marks may be missing",
                                     {TRACK_BYTES, is_track},
                                     .read_record = read_track};
