/* What the runtime reports: task_track, memcpy_info and expand_stream_spec. */
#include "base/sort.h"
#include "read/decode/kinds.h"

enum { TYPE_MAINTENANCE = 6, TYPE_FLIP = 98, LENGTH_WITH_GEOMETRY = 40 };

static void read_track(struct decoding *decoding, struct cursor in)
{
    struct records *records = decoding->records;
    struct report_head head = read_report_head(&in);
    struct track track = {.thread = head.thread, .id.context = NO_CONTEXT, .geometry = NO_INDEX};
    track.device = read_u16(&in);
    track.id.stream = read_u16(&in);
    track.id.task = read_u16(&in);
    uint16_t flips = read_u16(&in);
    uint32_t type = (uint32_t)read_u64(&in);
    uint64_t binary = read_u64(&in);
    if (type == TYPE_MAINTENANCE || !host_instant(decoding, head.tick, &track.time))
        return;
    if (track.device >= FIRST_DPU) {
        map_put(&records->dpu_kernels,
                pair_key(track.device % FIRST_DPU, (uint32_t)flips << 16 | track.id.task),
                binary ? hashed_name(decoding, binary) : TEXT_NA);
        return;
    }
    if (type == TYPE_FLIP) {
        array_push(&records->flips,
                   (struct flip){track.time, track.id.task, track.device, track.id.stream, flips});
        return;
    }
    if (decoding->setup->chip->task_log == LOG_STARS_WIDE)
        track.id.task |= (uint32_t)flips << 16;
    track.type = type_name(decoding, LEVEL_RUNTIME, type);
    track.binary = binary ? hashed_name(decoding, binary) : TEXT_NA;
    if (head.length == LENGTH_WITH_GEOMETRY) {
        struct geometry geometry;
        for (size_t i = 0; i < COUNT_OF(geometry.words); i++)
            geometry.words[i] = read_u16(&in);
        track.geometry = intern(&records->geometries, &geometry, sizeof geometry);
    }
    array_push(&records->tracks, track);
}

static void expect_tracks(struct decoding *decoding, uint64_t count)
{
    array_reserve(&decoding->records->tracks, decoding->records->tracks.count + count);
}

DEFINE_ORDER(track_before, struct track, a->time < b->time)

static void sort_tracks(struct decoding *decoding)
{
    array_sort(&decoding->records->tracks, track_before);
}

static void read_copy(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct copy_request copy = {.thread = head.thread};
    copy.bytes = read_u64(&in);
    copy.largest_piece = read_u64(&in);
    copy.direction = read_u16(&in);
    if (host_instant(decoding, head.tick, &copy.time))
        array_push(&decoding->records->copies, copy);
}

static void read_expansion(struct decoding *decoding, struct cursor in)
{
    read_report_head(&in);
    decoding->records->wide_stream_ids = read_u8(&in) == 1;
}

const struct kind TASK_TRACK = {COMPACT_REPORTS("compact.task_track"),
                                .loss = "some tasks have no name and no launch",
                                .read_record = read_track,
                                .expect = expect_tracks,
                                .finish = sort_tracks,
                                .place = place_report};
const struct kind COPIES = {COMPACT_REPORTS("compact.memcpy_info"),
                            .loss = "some copies have no size", .read_record = read_copy,
                            .place = place_report};
const struct kind STREAM_EXPANSION = {COMPACT_REPORTS("compact.expand_stream_spec"),
                                      .loss = "the layout of stream ids is taken from the task log",
                                      .read_record = read_expansion, .pass = PASS_FIRST};
