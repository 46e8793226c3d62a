/* What the runtime reports: task_track, memcpy_info and expand_stream_spec. */
#include "base/sort.h"
#include "read/decode/host/track.h"
#include "read/decode/kinds.h"

enum { LENGTH_WITH_GEOMETRY = 40 };

static void read_track(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, COMPACT_BYTES);
    struct records *records = decoding->records;
    const struct track_head head = read_track_head(&in);
    struct track track = {.id = {head.task, head.stream, NO_CONTEXT},
                          .thread = head.report.thread,
                          .geometry = NO_INDEX,
                          .device = head.device};
    uint32_t wide_task = (uint32_t)head.flips << 16 | head.task;
    uint64_t binary = read_u64(&in);
    if (head.role == TRACK_OF_MAINTENANCE || !host_instant(decoding, head.report.tick, &track.time))
        return;
    if (head.role == TRACK_OF_DPU) {
        map_put(&records->dpu_kernels, pair_key(track.device % FIRST_DPU, wide_task),
                binary ? hashed_name(decoding, binary) : TEXT_NA);
        return;
    }
    if (head.role == TRACK_OF_FLIP) {
        array_push(&records->flips, flip_of_track(&head, track.time));
        return;
    }
    if (decoding->setup->chip->task_log == LOG_STARS_WIDE)
        track.id.task = wide_task;
    track.type = type_name(decoding, LEVEL_RUNTIME, head.type);
    track.binary = binary ? hashed_name(decoding, binary) : TEXT_NA;
    if (head.report.length == LENGTH_WITH_GEOMETRY) {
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
