/* Finds where a capture can be cut. It looks at the time and the ids of each record, and keeps
 * only which pieces each block has. Whoever links the pieces checks that the cuts were clean. */
#include "base/parallel.h"
#include "read/decode/division/dividing.h"
#include "read/decode/kinds.h"

enum { BLOCKS_A_PIECE = 96, SMALLEST_BLOCK = 256, NEAR_NS = 5000000 };

/* The host's pieces follow each other in time, so a block's earliest and latest records tell. */
static void take_reports(struct scan *scan, uint32_t block, struct cursor records)
{
    struct tick_span hull = NO_TICKS;
    for (struct cursor record; next_record(scan, &records, &record);) {
        const struct record_place place = place_of(scan, record);
        widen_ticks(&hull, place.tick, MAX(place.tick, place.until));
    }
    scan->stream->pieces_of_block[block] = pieces_of_ticks(scan->dividing->division, hull);
}

static void take_of_tasks(struct scan *scan, uint32_t block, struct cursor records)
{
    for (struct cursor record; next_record(scan, &records, &record);) {
        const struct record_place place = place_of(scan, record);
        widen_pieces(&scan->stream->pieces_of_block[block], find_pieces(&scan->finder, &place));
    }
}

struct placing {
    struct dividing *dividing;
    scan_list of_host;
};

/* The log takes one thread, while the others go through the host's files. */
static void run_beside_log(void *context, size_t index)
{
    struct placing *placing = context;
    if (index)
        run_scan(&placing->of_host.at[index - 1]);
    else
        find_when_gates_are_reached(placing->dividing);
}

static void place_blocks(struct dividing *dividing)
{
    struct placing placing = {.dividing = dividing};
    scan_list of_device = {0};
    array_each (stream, &dividing->division->streams) {
        if (stream == dividing->calls || stream->kind == &TASK_TRACK ||
            stream->kind == &STARS_TASK_LOG)
            continue;
        if (stream->file.folder == dividing->host)
            add_scans(&placing.of_host, (struct scan){dividing, stream, .take = take_reports});
        else
            add_scans(&of_device, (struct scan){dividing, stream, .take = take_of_tasks});
    }
    list_gates(dividing);
    parallel_for(placing.of_host.count + 1, run_beside_log, &placing);
    run_scans(&of_device);
    array_release(&placing.of_host);
    array_release(&of_device);
}

static struct index_range *empty_ranges(uint32_t count)
{
    struct index_range *ranges = memory_zeroed(count, sizeof *ranges);
    for (uint32_t i = 0; i < count; i++)
        ranges[i].first = NO_INDEX;
    return ranges;
}

static void list_blocks_of_pieces(struct divided_stream *stream, uint32_t pieces)
{
    stream->blocks_of_piece = empty_ranges(pieces);
    for (uint32_t block = 0; block < stream->file.blocks.count; block++) {
        struct index_range own = stream->pieces_of_block[block];
        for (uint32_t piece = own.first; piece <= own.last; piece++)
            stream->blocks_of_piece[piece] =
                (struct index_range){MIN(stream->blocks_of_piece[piece].first, block), block};
    }
}

static void block_stream(void *context, size_t index)
{
    struct dividing *dividing = context;
    struct divided_stream *stream = &dividing->division->streams.at[index];
    if (!cut_into_blocks(&stream->file, dividing->block_bytes))
        dividing->obstacle = DAMAGED;
    stream->pieces_of_block = empty_ranges(stream->file.blocks.count);
}

static void list_streams(struct dividing *dividing, const struct capture *capture)
{
    struct division *division = dividing->division;
    array_each (folder, &capture->folders) {
        array_each (stream, &folder->streams) {
            for (const struct kind *const *kind = KINDS; *kind; kind++) {
                if (!(*kind)->place ||
                    !kind_reads(*kind, dividing->decoding->setup, folder, stream))
                    continue;
                array_push(&division->streams,
                           (struct divided_stream){
                               *kind, .file = {folder, stream, .format = (*kind)->format}});
                division->records += stream->bytes / (*kind)->format.size;
            }
        }
    }
    parallel_for(division->streams.count, block_stream, dividing);
    array_each (stream, &division->streams)
        if (stream->kind == &API_CALLS && !stream->file.stream->is_static &&
            stream->file.blocks.count)
            dividing->calls = stream;
}

const char *divide_capture(struct division *division, const struct capture *capture,
                           const struct decoding *decoding, uint64_t piece_bytes)
{
    struct dividing dividing = {.division = division,
                                .decoding = decoding,
                                .host = &capture->folders.at[0],
                                .device = array_last(&capture->folders),
                                .block_bytes = MAX(piece_bytes / BLOCKS_A_PIECE, SMALLEST_BLOCK)};
    list_streams(&dividing, capture);
    if (dividing.obstacle || !dividing.calls)
        return dividing.obstacle ? dividing.obstacle : "it has no API calls";
    division->lane_of_stream = memory_zeroed(UINT16_MAX + 1, sizeof *division->lane_of_stream);
    division->near_ticks =
        (uint64_t)MIN(NEAR_NS / dividing.device->device_counter.ns_per_tick, 1e18);
    cut_host(&dividing, capture_bytes(capture) / piece_bytes + 1);
    place_blocks(&dividing);
    array_each (stream, &division->streams)
        if (!dividing.obstacle)
            list_blocks_of_pieces(stream, division->count);
    return dividing.obstacle;
}
