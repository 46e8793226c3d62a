/* ffts_profile.data: the counters of each kernel, and of each block that a mixed kernel runs on
 * its other kind of core. */
#include "read/decode/device/counters.h"
#include "read/decode/device/stars.h"
#include "read/decode/kinds.h"

enum { COUNTER_BYTES = 128, EVENTS = 8, OF_TASK = 40, OF_BLOCK = 41 };
enum { FFTS_NONE = 0, FFTS_PLUS = 4 };

/* A kernel's blocks arrive together, and only their sum is wanted. */
static bool add_to_recent_blocks(struct device_records *device, struct task_id id,
                                 const struct counter_values *block)
{
    enum { LOOK_BACK = 4 };
    uint32_t count = device->counter_origins.count;
    for (uint32_t back = 1; back <= MIN(LOOK_BACK, count); back++) {
        struct counter_reading *sum = &device->counters.readings.at[count - back];
        if (task_key(device->counter_origins.at[count - back].id, 0) != task_key(id, 0))
            continue;
        if (!sum->blocks || sum->blocks == UINT16_MAX)
            return false;
        sum->blocks++;
        add_counter_values(&device->counters, count - back, block);
        return true;
    }
    return false;
}

static void read_counters(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, COUNTER_BYTES);
    struct stars_head head = read_stars_head(&in);
    if (head.function != OF_TASK && head.function != OF_BLOCK) {
        skip_unknown_type(decoding);
        return;
    }
    struct task_id id = unpack_id(decoding, head.id_words[0], head.id_words[1], ENTRY_AI_CORE);
    struct counter_reading reading = {.blocks = head.function == OF_BLOCK};
    struct counter_values values;
    instant time;
    skip_bytes(&in, 8); /* res2 */
    unsigned context_type = read_u16(&in) & 0xFFU;
    uint16_t context = read_u16(&in), word = read_u16(&in);
    unsigned ffts = word >> 13U;
    skip_bytes(&in, 10); /* threadId, res5 (4), subBlockId, blockId */
    values.cycles = read_u64(&in);
    skip_bytes(&in, 8); /* ovCycle */
    for (size_t i = 0; i < MOST_EVENTS; i++)
        values.events[i] = i < EVENTS ? read_u64(&in) : 0;
    values.busy = 0;
    skip_bytes(&in, 8); /* startCnt */
    if (!device_instant(decoding, read_u64(&in), &time))
        return;

    if (ffts == FFTS_PLUS)
        id.context = context;
    bool mixed =
        ffts == FFTS_PLUS && (context_type == CONTEXT_MIX_AIC || context_type == CONTEXT_MIX_AIV);
    bool led_by_cube =
        ffts == FFTS_NONE ||
        (ffts == FFTS_PLUS && (context_type == CONTEXT_AIC || context_type == CONTEXT_MIX_AIC));
    reading.core = led_by_cube ? CORE_CUBE : CORE_VECTOR;
    if (reading.blocks) {
        uint8_t block_core = word & 1 ? CORE_VECTOR : CORE_CUBE;
        if (!mixed || block_core == reading.core) /* the task's own record counts these */
            return;
        reading.core = block_core;
        if (add_to_recent_blocks(decoding->device, id, &values))
            return;
    }
    add_reading(decoding->device, time, id, reading, &values);
}

static struct record_place place_counters(const struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, COUNTER_BYTES);
    struct stars_head head = read_stars_head(&in);
    if (head.function != OF_TASK && head.function != OF_BLOCK)
        return (struct record_place){0};
    skip_bytes(&in, in.left - sizeof(uint64_t));
    return (struct record_place){
        .tick = read_u64(&in),
        .id = unpack_id(decoding, head.id_words[0], head.id_words[1], ENTRY_AI_CORE),
        .is_of_task = true};
}

/* Laid out as the record below, whose counters include the block's. */
static void read_wide_block(struct decoding *decoding, struct stars_head head, struct cursor in)
{
    struct block_run block = {
        .task = unpack_id(decoding, head.id_words[0], head.id_words[1], ENTRY_AI_CORE).task};
    skip_bytes(&in, 12); /* totalCycle, contextType, flags, contextId */
    block.core_kind = read_u8(&in) & 1 ? CORE_VECTOR : CORE_CUBE;
    block.core = read_u8(&in);
    skip_bytes(&in, 10 + MOST_EVENTS * sizeof(uint64_t)); /* the other ids, the events */
    uint64_t start = read_u64(&in), end = read_u64(&in);
    if (end < start)
        skip_damaged(decoding, "a block ends before it starts");
    else if (device_instant(decoding, start, &block.span.start) &&
             device_instant(decoding, end, &block.span.end))
        array_push(&decoding->device->units.blocks, block);
}

/* One record for each kind of core that a kernel ran on, with the time that those cores took. */
static void read_wide_counters(struct decoding *decoding, struct cursor in)
{
    enum { OF_CORES = 42, IS_MAIN = 1 };
    struct stars_head head = read_stars_head(&in);
    if (head.function == OF_BLOCK) {
        read_wide_block(decoding, head, in);
        return;
    }
    if (head.function != OF_CORES) {
        skip_unknown_type(decoding);
        return;
    }
    struct task_id id = unpack_id(decoding, head.id_words[0], head.id_words[1], ENTRY_AI_CORE);
    struct counter_reading reading = {0};
    struct counter_values values = {0};
    instant time;
    values.cycles = read_u64(&in);
    skip_bytes(&in, 1); /* contextType */
    reading.blocks = !(read_u8(&in) & IS_MAIN);
    skip_bytes(&in, 2); /* contextId */
    reading.core = read_u8(&in) & 1 ? CORE_VECTOR : CORE_CUBE;
    skip_bytes(&in, 11); /* coreId, threadId, subBlockId, blockId, res3 (4) */
    for (size_t i = 0; i < MOST_EVENTS; i++)
        values.events[i] = read_u64(&in);
    uint64_t start = read_u64(&in), end = read_u64(&in);
    values.busy = MAX(0, clock_duration(&decoding->folder->device_counter, start, end));
    if (device_instant(decoding, end, &time))
        add_reading(decoding->device, time, id, reading, &values);
}

static bool counts_narrow(const struct setup *setup, const struct folder *folder)
{
    return !setup->samples_cores && STARS_TASK_LOG.applies(setup, folder);
}

static bool counts_wide(const struct setup *setup, const struct folder *folder)
{
    return !setup->samples_cores && WIDE_TASK_LOG.applies(setup, folder);
}

const struct kind STARS_COUNTERS = {
    DEVICE_RECORDS(COUNTER_BYTES, is_device_record, "ffts_profile.data"),
    .loss = "some kernels have no counters",
    .read_record = read_counters,
    .applies = counts_narrow,
    .pass = PASS_WORK,
    .place = place_counters};
const struct kind WIDE_COUNTERS = {
    DEVICE_RECORDS(COUNTER_BYTES, is_device_record, "ffts_profile.data"),
    .loss = "some kernels have no counters", .read_record = read_wide_counters,
    .applies = counts_wide, .pass = PASS_WORK};
