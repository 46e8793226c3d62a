/* stars_soc.data: the start and the end of each queue entry, of each FFTS+ context, and on the
 * 950 of each part of a fused task. */
#include "read/decode/device/stars.h"
#include "read/decode/device/task_pairs.h"
#include "read/decode/kinds.h"

enum {
    LOG_BYTES = 64,
    WIDE_LOG_BYTES = 32,
    ENTRY_START = 0,
    ENTRY_END = 1,
    PART_START = 22,
    PART_END = 23,
    CONTEXT_START = 34,
    CONTEXT_END = 35
};

bool is_device_record(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == DEVICE_MARK;
}

static void read_log(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, WIDE_LOG_BYTES);
    struct stars_head head = read_stars_head(&in);
    bool is_context = head.function == CONTEXT_START || head.function == CONTEXT_END;
    if (!is_context && head.function > ENTRY_END) {
        skip_unknown_type(decoding);
        return;
    }
    struct task_edge edge = {
        .tick = read_u64(&in),
        .id = unpack_id(decoding, head.id_words[0], head.id_words[1], head.entry_type),
        .entry_type = (uint8_t)head.entry_type,
        .is_end = head.function == ENTRY_END || head.function == CONTEXT_END};
    if (is_context) {
        edge.entry_type = (uint8_t)read_u16(&in);
        edge.id.context = read_u16(&in);
    }
    add_edge(decoding, &edge);
}

static void read_wide_log(struct decoding *decoding, struct cursor record)
{
    enum { UNIT_BITS = 5 };
    struct cursor in = record;
    struct stars_head head = read_stars_head(&in);
    if (head.function != PART_START && head.function != PART_END) {
        read_log(decoding, record);
        if (decoding->met_disorder) /* the log is read again */
            array_release(&decoding->device->units.fused_parts);
        return;
    }
    uint64_t tick = read_u64(&in);
    unsigned word = read_u16(&in);
    struct fused_part edge = {
        {NO_INSTANT, NO_INSTANT},
        unpack_id(decoding, head.id_words[0], head.id_words[1], head.entry_type).task,
        .accelerator = read_u16(&in),
        .entry_type = (uint8_t)head.entry_type,
        .mission = word >> UNIT_BITS & 0xF};
    for (unsigned bit = 0; bit < UNIT_BITS; bit++)
        edge.unit = word >> bit & 1 ? (uint8_t)(FUSED_CPU + bit) : edge.unit;
    if (device_instant(decoding, tick,
                       head.function == PART_START ? &edge.span.start : &edge.span.end))
        array_push(&decoding->device->units.fused_parts, edge);
}

static struct record_place place_edge(const struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, LOG_BYTES);
    struct stars_head head = read_stars_head(&in);
    if (head.function > ENTRY_END && head.function != CONTEXT_START && head.function != CONTEXT_END)
        return (struct record_place){0};
    return (struct record_place){
        .tick = read_u64(&in),
        .id = unpack_id(decoding, head.id_words[0], head.id_words[1], head.entry_type),
        .is_of_task = true};
}

static bool has_narrow_ids(const struct setup *setup, const struct folder *folder)
{
    (void)folder;
    return setup->chip->task_log == LOG_STARS;
}

static bool has_wide_ids(const struct setup *setup, const struct folder *folder)
{
    (void)folder;
    return setup->chip->task_log == LOG_STARS_WIDE;
}

const struct kind STARS_TASK_LOG = {DEVICE_RECORDS(LOG_BYTES, is_device_record, "stars_soc.data"),
                                    .loss = "tasks are missing",
                                    .read_record = read_log,
                                    .expect = expect_edges,
                                    .finish = finish_task_log,
                                    .pass = PASS_WORK,
                                    .state_bytes = sizeof(struct edge_state),
                                    .applies = has_narrow_ids,
                                    .place = place_edge};
const struct kind WIDE_TASK_LOG = {
    DEVICE_RECORDS(WIDE_LOG_BYTES, is_device_record, "stars_soc.data"),
    .loss = "tasks are missing",
    .read_record = read_wide_log,
    .expect = expect_edges,
    .finish = finish_task_log,
    .pass = PASS_WORK,
    .state_bytes = sizeof(struct edge_state),
    .applies = has_wide_ids};
