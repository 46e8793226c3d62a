/* Finds where a capture can be cut. It looks at the time and the ids of each record, and keeps
 * only which pieces each block has. Whoever links the pieces checks that the cuts were clean. */
#include "base/parallel.h"
#include "base/sort.h"
#include "read/decode/kinds.h"
#include "read/decode/pieces.h"

enum { BLOCKS_A_PIECE = 96, BLOCKS_A_JOB = 64, SMALLEST_BLOCK = 256, CLEAR_TICKS = 16 };
enum { NEAR_NS = 5000000, LONG_CALL_NS = 100000, CLOCK_ERROR_NS = 10000000, DRIFT_ONE_IN = 10000 };

static const char DAMAGED[] = "a file is damaged";

struct tick_span {
    uint64_t start, end;
};

struct dividing {
    struct division *division;
    const struct decoding *decoding;
    const struct folder *host, *device;
    size_t block_bytes;
    _Atomic(const char *) obstacle;
    struct tick_span *busy; /* by block of the calls: the hull of those that no cut may part */
    const struct divided_stream *calls;
};

struct scan;
typedef void record_taker(struct scan *scan, uint32_t block, struct cursor record);

/* Some blocks of one stream, and what is done with each record. */
struct scan {
    struct dividing *dividing;
    const struct divided_stream *stream;
    struct index_range blocks;
    record_taker *take;
    void *state;
    struct piece_finder finder;
};

typedef ARRAY(struct scan) scan_list;

static void run_scan(struct scan *scan)
{
    const struct blocked_stream *file = &scan->stream->file;
    struct block_reader reader = {.stream = file};
    scan->finder.division = scan->dividing->division;
    begin_blocks(&reader);
    for (uint32_t block = scan->blocks.first;
         block <= scan->blocks.last && block < file->blocks.count && !scan->dividing->obstacle;
         block++) {
        const uint8_t *bytes = read_block(&reader, block);
        if (!bytes)
            scan->dividing->obstacle = DAMAGED;
        for (size_t at = 0; bytes && at < file->blocks.at[block].bytes; at += file->format.size)
            scan->take(scan, block, (struct cursor){bytes + at, file->format.size});
    }
    end_blocks(&reader);
    memory_release(scan->finder.gate_of_lane);
}

static void add_scans(scan_list *scans, struct scan scan)
{
    for (uint32_t first = 0; first < scan.stream->file.blocks.count; first += BLOCKS_A_JOB) {
        scan.blocks = (struct index_range){first, first + BLOCKS_A_JOB - 1};
        array_push(scans, scan);
    }
}

static void run_listed_scan(void *scans, size_t index)
{
    run_scan(&((scan_list *)scans)->at[index]);
}

static struct record_place place_of(const struct scan *scan, struct cursor record)
{
    return scan->stream->kind->place(scan->dividing->decoding, record);
}

static void note_pieces(struct scan *scan, uint32_t block, struct index_range pieces)
{
    struct index_range *all = &scan->stream->pieces_of_block[block];
    *all = (struct index_range){MIN(all->first, pieces.first), MAX(all->last, pieces.last)};
}

static void take_any(struct scan *scan, uint32_t block, struct cursor record)
{
    const struct record_place place = place_of(scan, record);
    note_pieces(scan, block, find_pieces(&scan->finder, &place));
}

/* The host's cuts */

/* A call that has notes must stay with them. Others may be borrowed, but only long ones need be. */
static bool bars_a_cut(const struct scan *scan, struct cursor record, struct tick_span *span)
{
    struct record_place place = place_of(scan, record);
    uint16_t level = read_report_head(&record).level;
    if (place.until == UINT64_MAX)
        scan->dividing->obstacle = "it runs graphs";
    if (!place.tick || level == LEVEL_RUNTIME)
        return false;
    span->start = place.tick - MIN(place.tick, CLEAR_TICKS);
    if (level != LEVEL_NODE && level != LEVEL_COMMUNICATION &&
        (double)(place.until - place.tick) * scan->dividing->host->host_counter.ns_per_tick >=
            LONG_CALL_NS)
        return false;
    span->end = place.until + CLEAR_TICKS;
    return true;
}

static void take_hull(struct scan *scan, uint32_t block, struct cursor record)
{
    struct tick_span span, *hull = &scan->dividing->busy[block];
    if (bars_a_cut(scan, record, &span))
        *hull = (struct tick_span){MIN(hull->start, span.start), MAX(hull->end, span.end)};
}

typedef ARRAY(struct tick_span) span_list;

static void take_span(struct scan *scan, uint32_t block, struct cursor record)
{
    struct tick_span span;
    (void)block;
    if (bars_a_cut(scan, record, &span))
        array_push((span_list *)scan->state, span);
}

struct cut_search {
    struct dividing *dividing;
    uint32_t stride;
    struct tick_span
        *bounds;     /* by block: the earliest start from it on, and the latest end so far */
    uint64_t *found; /* or 0 */
};

DEFINE_ORDER(starts_before, struct tick_span, a->start < b->start)
DEFINE_ORDER(ends_before, struct tick_span, a->end < b->end)

/* The first tick in a block's stretch of time at which no thread is inside such a call. */
static void find_cut(void *context, size_t index)
{
    const struct cut_search *search = context;
    struct dividing *dividing = search->dividing;
    const struct tick_span within = dividing->busy[(index + 1) * search->stride];
    const struct tick_span key = {within.end, within.start - 1};
    const char *bounds = (const char *)search->bounds;
    uint32_t count = dividing->calls->file.blocks.count;
    span_list spans = {0};
    if (within.start >= within.end)
        return;
    run_scan(&(struct scan){
        .dividing = dividing,
        .stream = dividing->calls,
        .blocks = {(uint32_t)sort_rank(bounds, count, sizeof key, &key, ends_before),
                   (uint32_t)sort_rank(bounds, count, sizeof key, &key, starts_before) - 1},
        .take = take_span,
        .state = &spans});
    array_sort(&spans, starts_before);
    uint64_t tick = within.start;
    for (uint32_t i = 0; i < spans.count && spans.at[i].start <= tick; i++)
        tick = MAX(tick, spans.at[i].end + 1);
    search->found[index] = tick <= within.end ? tick : 0;
    array_release(&spans);
}

static void cut_host(struct dividing *dividing, uint64_t wanted)
{
    struct division *division = dividing->division;
    uint32_t count = dividing->calls->file.blocks.count;
    scan_list scans = {0};
    dividing->busy = memory_resize(NULL, count, sizeof *dividing->busy);
    for (uint32_t i = 0; i < count; i++)
        dividing->busy[i] = (struct tick_span){UINT64_MAX, 0};
    add_scans(&scans, (struct scan){dividing, dividing->calls, .take = take_hull});
    parallel_for(scans.count, run_listed_scan, &scans);

    struct cut_search search = {dividing, (uint32_t)MAX(count / wanted, 1),
                                memory_resize(NULL, count, sizeof *search.bounds),
                                memory_zeroed(count, sizeof *search.found)};
    for (uint32_t i = 0; i < count; i++)
        search.bounds[i].end = MAX(dividing->busy[i].end, i ? search.bounds[i - 1].end : 0);
    for (uint32_t i = count; i--;)
        search.bounds[i].start =
            MIN(dividing->busy[i].start, i + 1 < count ? search.bounds[i + 1].start : UINT64_MAX);
    uint32_t tried = (count - 1) / search.stride;
    parallel_for(tried, find_cut, &search);
    for (uint32_t i = 0; i < tried; i++)
        if (search.found[i] > (division->cuts.count ? *array_last(&division->cuts) : 0))
            array_push(&division->cuts, search.found[i]);
    division->count = division->cuts.count + 1;
    memory_release(search.bounds);
    memory_release(search.found);
    memory_release(dividing->busy);
    array_release(&scans);
}

/* The device's gates */

struct gate_search {
    struct decoding decoding; /* of tracks, one at a time */
    struct records records;
    struct map gate_of_key;
    index_array gate_of_lane;
    ARRAY(struct gate) unlaunched;
    struct map unlaunched_of_stream;
};

/* The earliest tick of the device at which something that was launched then can run. */
static uint64_t earliest_tick(const struct dividing *dividing, instant time)
{
    const struct clock *clock = &dividing->device->device_counter;
    double since = (double)(time - clock->anchor);
    double ticks = (double)clock->anchor_tick +
                   (since - MAX(since, 0) / DRIFT_ONE_IN - CLOCK_ERROR_NS) / clock->ns_per_tick;
    return ticks > 0 && ticks < 1e19 ? (uint64_t)ticks : 0;
}

static void take_track(struct scan *scan, uint32_t block, struct cursor record)
{
    struct gate_search *search = scan->state;
    struct division *division = scan->dividing->division;
    const struct record_place place = place_of(scan, record);
    struct index_range pieces = find_pieces(&scan->finder, &place);
    note_pieces(scan, block, pieces);
    search->records.tracks.count = 0;
    TASK_TRACK.read_record(&search->decoding, record);
    array_each (track, &search->records.tracks) {
        if (track->device != search->decoding.setup->devices.at[0].id)
            continue;
        struct gate fresh = {earliest_tick(scan->dividing, track->time), UINT64_MAX, pieces.first,
                             track->id.stream, (uint16_t)track->id.task};
        struct gate *gate = map_element(&search->gate_of_key, pair_key(fresh.piece, fresh.stream),
                                        &division->gates, fresh);
        if (fresh.launched < gate->launched)
            *gate = fresh;
    }
}

DEFINE_ORDER(gate_before, struct gate,
             a->stream != b->stream ? a->stream < b->stream : a->piece < b->piece)

static void list_lanes(struct division *division)
{
    array_sort(&division->gates, gate_before);
    division->gates_of_lane.count = 0;
    array_each (gate, &division->gates) {
        uint32_t index = array_index(&division->gates, gate);
        if (!index || gate[-1].stream != gate->stream)
            array_push(&division->gates_of_lane, (struct index_range){.first = index});
        array_last(&division->gates_of_lane)->last = index;
        division->lane_of_stream[gate->stream] = division->gates_of_lane.count;
    }
}

/* A stream on which the host launched nothing goes whole to the piece in which it begins. */
static uint32_t piece_of_unlaunched(struct scan *scan, const struct record_place *place)
{
    struct gate_search *search = scan->state;
    const struct dividing *dividing = scan->dividing;
    const struct division *division = dividing->division;
    uint32_t piece = 0;
    uint32_t known = map_get(&search->unlaunched_of_stream, place->id.stream);
    if (known != NO_INDEX)
        return known;
    instant time = clock_instant(&dividing->device->device_counter, place->tick);
    while (piece < division->cuts.count &&
           clock_instant(&dividing->host->host_counter, division->cuts.at[piece]) <= time)
        piece++;
    map_put(&search->unlaunched_of_stream, place->id.stream, piece);
    array_push(&search->unlaunched, (struct gate){.piece = piece, .stream = place->id.stream});
    return piece;
}

static void take_logged(struct scan *scan, uint32_t block, struct cursor record)
{
    struct gate_search *search = scan->state;
    struct division *division = scan->dividing->division;
    struct record_place place = place_of(scan, record);
    uint32_t lane = division->lane_of_stream[place.id.stream];
    if (place.is_of_task && !lane) {
        uint32_t piece = piece_of_unlaunched(scan, &place);
        note_pieces(scan, block, (struct index_range){piece, piece});
        return;
    }
    for (uint32_t *at = place.is_of_task ? &search->gate_of_lane.at[lane - 1] : NULL;
         at && *at < division->gates_of_lane.at[lane - 1].last; ++*at) {
        struct gate *next = &division->gates.at[*at + 1];
        if (place.tick < next->launched || (int16_t)(place.id.task - next->task) < 0)
            break;
        next->reached = place.tick;
    }
    note_pieces(scan, block, find_pieces(&scan->finder, &place));
}

static void scan_kind(struct dividing *dividing, const struct kind *kind, record_taker *take,
                      struct gate_search *search)
{
    array_each (stream, &dividing->division->streams) {
        if (stream->kind != kind)
            continue;
        search->decoding.reader =
            (struct reader){.diagnostics = &search->decoding.diagnostics, .loss = kind->loss};
        run_scan(&(struct scan){dividing, stream, {0, NO_INDEX}, take, .state = search});
    }
}

static void find_gates(struct dividing *dividing)
{
    struct division *division = dividing->division;
    struct gate_search *search = memory_zeroed(1, sizeof *search);
    search->decoding = *dividing->decoding;
    search->decoding.folder = dividing->host;
    search->decoding.records = &search->records;
    scan_kind(dividing, &TASK_TRACK, take_track, search);
    division->flips = search->records.flips;
    list_lanes(division);
    array_each (lane, &division->gates_of_lane)
        array_push(&search->gate_of_lane, lane->first);
    scan_kind(dividing, &STARS_TASK_LOG, take_logged, search);
    array_each (gate, &search->unlaunched)
        array_push(&division->gates, *gate);
    list_lanes(division);
    map_release(&search->gate_of_key);
    memory_release(search);
}

/* The gates take one thread, while the others go through the host's files. */
static void run_beside_gates(void *scans, size_t index)
{
    if (index)
        run_listed_scan(scans, index - 1);
    else
        find_gates(((scan_list *)scans)->at[0].dividing);
}

static void place_blocks(struct dividing *dividing)
{
    scan_list of_host = {0}, of_device = {0};
    array_each (stream, &dividing->division->streams)
        if (stream->kind != &TASK_TRACK && stream->kind != &STARS_TASK_LOG)
            add_scans(stream->file.folder == dividing->host ? &of_host : &of_device,
                      (struct scan){dividing, stream, .take = take_any});
    parallel_for(of_host.count + 1, run_beside_gates, &of_host);
    parallel_for(of_device.count, run_listed_scan, &of_device);
    array_release(&of_host);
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
        list_blocks_of_pieces(stream, division->count);
    return dividing.obstacle;
}
