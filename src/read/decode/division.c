/* Finds where a capture can be cut. It looks at the time and the ids of each record, and keeps
 * only which pieces each block has. Whoever links the pieces checks that the cuts were clean. */
#include "base/parallel.h"
#include "base/sort.h"
#include "read/decode/host/track.h"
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
    /* By block of the calls: the hull of all, and of those that no cut may part. */
    struct tick_span *all_calls, *busy;
    const struct divided_stream *calls;
};

static const struct tick_span NO_TICKS = {UINT64_MAX, 0};

struct scan;
typedef void block_taker(struct scan *scan, uint32_t block, struct cursor records);

/* Some blocks of one stream, and what is done with each. */
struct scan {
    struct dividing *dividing;
    const struct divided_stream *stream;
    struct index_range blocks;
    block_taker *take;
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
        if (bytes)
            scan->take(scan, block, (struct cursor){bytes, file->blocks.at[block].bytes});
        else
            scan->dividing->obstacle = DAMAGED;
    }
    end_blocks(&reader);
    memory_release(scan->finder.lanes);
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

/* False at the end of the block, or at junk. */
static inline bool next_record(const struct scan *scan, struct cursor *records,
                               struct cursor *record)
{
    const struct record_format *format = &scan->stream->file.format;
    if (!records->left)
        return false;
    *record = (struct cursor){records->at, format->size};
    skip_bytes(records, format->size);
    if (format->is_record(record->at))
        return true;
    scan->dividing->obstacle = DAMAGED;
    return false;
}

static inline struct record_place place_of(const struct scan *scan, struct cursor record)
{
    return scan->stream->kind->place(scan->dividing->decoding, record);
}

static inline void widen_ticks(struct tick_span *hull, uint64_t start, uint64_t end)
{
    *hull = (struct tick_span){MIN(hull->start, start), MAX(hull->end, end)};
}

static inline void widen_pieces(struct index_range *all, struct index_range pieces)
{
    *all = (struct index_range){MIN(all->first, pieces.first), MAX(all->last, pieces.last)};
}

static struct index_range pieces_of_ticks(const struct division *division, struct tick_span span)
{
    return (struct index_range){search_host_piece(division, span.start),
                                search_host_piece(division, span.end)};
}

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

/* The host's cuts */

/* A call that has notes must stay with them. Others may be borrowed, but only long ones need be. */
static inline bool bars_a_cut(const struct scan *scan, struct cursor record,
                              const struct record_place *place, struct tick_span *span)
{
    uint16_t level = read_report_head(&record).level;
    if (!place->tick || level == LEVEL_RUNTIME)
        return false;
    span->start = place->tick - MIN(place->tick, CLEAR_TICKS);
    if (level != LEVEL_NODE && level != LEVEL_COMMUNICATION &&
        (double)(place->until - place->tick) * scan->dividing->host->host_counter.ns_per_tick >=
            LONG_CALL_NS)
        return false;
    span->end = place->until + CLEAR_TICKS;
    return true;
}

static void take_hulls(struct scan *scan, uint32_t block, struct cursor records)
{
    struct tick_span all = NO_TICKS, busy = NO_TICKS, span;
    for (struct cursor record; next_record(scan, &records, &record);) {
        const struct record_place place = place_of(scan, record);
        widen_ticks(&all, place.tick, place.until);
        if (bars_a_cut(scan, record, &place, &span))
            widen_ticks(&busy, span.start, span.end);
    }
    if (all.end == UINT64_MAX)
        scan->dividing->obstacle = "it runs graphs";
    scan->dividing->all_calls[block] = all;
    scan->dividing->busy[block] = busy;
}

typedef ARRAY(struct tick_span) span_list;

static void take_spans(struct scan *scan, uint32_t block, struct cursor records)
{
    struct tick_span span;
    (void)block;
    for (struct cursor record; next_record(scan, &records, &record);) {
        const struct record_place place = place_of(scan, record);
        if (bars_a_cut(scan, record, &place, &span))
            array_push((span_list *)scan->state, span);
    }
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
        .take = take_spans,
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
    dividing->all_calls = memory_zeroed(count, sizeof *dividing->all_calls);
    dividing->busy = memory_zeroed(count, sizeof *dividing->busy);
    add_scans(&scans, (struct scan){dividing, dividing->calls, .take = take_hulls});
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
    for (uint32_t i = 0; i < count; i++)
        dividing->calls->pieces_of_block[i] = pieces_of_ticks(division, dividing->all_calls[i]);
    memory_release(dividing->all_calls);
    memory_release(search.bounds);
    memory_release(search.found);
    memory_release(dividing->busy);
    array_release(&scans);
}

/* The device's gates */

/* Of a piece on a stream. */
struct first_launch {
    instant time;
    uint32_t piece;
    uint16_t stream, task;
};

/* What some of the tracks say. */
struct first_launches {
    ARRAY(struct first_launch) launches;
    struct map place_of_key;
    flip_list flips;
};

struct gate_search {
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

static inline void keep_if_first(struct first_launches *first, struct first_launch fresh)
{
    struct first_launch *known = map_element(
        &first->place_of_key, pair_key(fresh.piece, fresh.stream), &first->launches, fresh);
    if (fresh.time < known->time)
        *known = fresh;
}

static void take_tracks(struct scan *scan, uint32_t block, struct cursor records)
{
    const struct dividing *dividing = scan->dividing;
    struct first_launches *first = scan->state;
    struct tick_span hull = NO_TICKS;
    uint32_t piece = 0;
    for (struct cursor record; next_record(scan, &records, &record);) {
        keep_first_bytes(&record, COMPACT_BYTES);
        const struct track_head head = read_track_head(&record);
        uint64_t tick = head.report.tick;
        instant time = clock_instant(&dividing->host->host_counter, tick);
        widen_ticks(&hull, tick, tick);
        if (time == NO_INSTANT)
            continue;
        if (head.role == TRACK_OF_FLIP)
            array_push(&first->flips, flip_of_track(&head, time));
        if (head.role != TRACK_OF_TASK || head.device != dividing->decoding->setup->devices.at->id)
            continue;
        piece = host_piece(dividing->division, piece, tick);
        keep_if_first(first, (struct first_launch){time, piece, head.stream, head.task});
    }
    scan->stream->pieces_of_block[block] = pieces_of_ticks(dividing->division, hull);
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

static void pass_gates(struct scan *scan, uint32_t lane, const struct record_place *place)
{
    struct gate_search *search = scan->state;
    struct division *division = scan->dividing->division;
    for (uint32_t *at = &search->gate_of_lane.at[lane]; *at < division->gates_of_lane.at[lane].last;
         ++*at) {
        struct gate *next = &division->gates.at[*at + 1];
        if (place->tick < next->launched || (int16_t)(place->id.task - next->task) < 0)
            break;
        next->reached = place->tick;
        if (scan->finder.lanes) /* its guess was that the gate is never reached */
            scan->finder.lanes[lane + 1].before = 0;
    }
}

static void take_logged(struct scan *scan, uint32_t block, struct cursor records)
{
    struct index_range *pieces = &scan->stream->pieces_of_block[block];
    for (struct cursor record; next_record(scan, &records, &record);) {
        const struct record_place place = place_of(scan, record);
        uint32_t lane = scan->dividing->division->lane_of_stream[place.id.stream];
        if (place.is_of_task && !lane) {
            uint32_t piece = piece_of_unlaunched(scan, &place);
            widen_pieces(pieces, (struct index_range){piece, piece});
            continue;
        }
        if (place.is_of_task)
            pass_gates(scan, lane - 1, &place);
        widen_pieces(pieces, find_pieces(&scan->finder, &place));
    }
}

static void list_gates(struct dividing *dividing)
{
    struct division *division = dividing->division;
    struct first_launches all = {0};
    scan_list scans = {0};
    array_each (stream, &division->streams)
        if (stream->kind == &TASK_TRACK)
            add_scans(&scans, (struct scan){dividing, stream, .take = take_tracks});
    array_each (scan, &scans)
        scan->state = memory_zeroed(1, sizeof all);
    parallel_for(scans.count, run_listed_scan, &scans);
    array_each (scan, &scans) {
        struct first_launches *some = scan->state;
        array_each (launch, &some->launches)
            keep_if_first(&all, *launch);
        array_append(&division->flips, &some->flips);
        array_release(&some->launches);
        map_release(&some->place_of_key);
    }
    array_each (first, &all.launches)
        array_push(&division->gates, (struct gate){earliest_tick(dividing, first->time), UINT64_MAX,
                                                   first->piece, first->stream, first->task});
    list_lanes(division);
    array_release(&all.launches);
    map_release(&all.place_of_key);
    array_release(&scans);
}

/* Ids wrap, so the log is followed from its start. */
static void find_when_gates_are_reached(struct dividing *dividing)
{
    struct division *division = dividing->division;
    struct gate_search search = {0};
    array_each (lane, &division->gates_of_lane)
        array_push(&search.gate_of_lane, lane->first);
    array_each (stream, &division->streams)
        if (stream->kind == &STARS_TASK_LOG)
            run_scan(
                &(struct scan){dividing, stream, {0, NO_INDEX}, take_logged, .state = &search});
    array_append(&division->gates, &search.unlaunched);
    list_lanes(division);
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
    parallel_for(of_device.count, run_listed_scan, &of_device);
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
