/* Finds the task with which each piece begins on each stream, and when the device reached it. */
#include "base/sort.h"
#include "read/decode/division/dividing.h"
#include "read/decode/host/track.h"
#include "read/decode/kinds.h"

enum { CLOCK_ERROR_NS = 10000000, DRIFT_ONE_IN = 10000 };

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
    uint32_t *gate_of_lane;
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
    for (uint32_t *at = &search->gate_of_lane[lane]; *at < division->gates_of_lane.at[lane].last;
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

void list_gates(struct dividing *dividing)
{
    struct division *division = dividing->division;
    struct first_launches all = {0};
    scan_list scans = {0};
    array_each (stream, &division->streams)
        if (stream->kind == &TASK_TRACK)
            add_scans(&scans, (struct scan){dividing, stream, .take = take_tracks});
    array_each (scan, &scans)
        scan->state = memory_zeroed(1, sizeof all);
    run_scans(&scans);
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
void find_when_gates_are_reached(struct dividing *dividing)
{
    struct division *division = dividing->division;
    struct gate_search search = {
        .gate_of_lane = memory_zeroed(division->gates_of_lane.count, sizeof(uint32_t))};
    for (uint32_t lane = 0; lane < division->gates_of_lane.count; lane++)
        search.gate_of_lane[lane] = division->gates_of_lane.at[lane].first;
    array_each (stream, &division->streams)
        if (stream->kind == &STARS_TASK_LOG)
            run_scan(
                &(struct scan){dividing, stream, {0, NO_INDEX}, take_logged, .state = &search});
    array_append(&division->gates, &search.unlaunched);
    list_lanes(division);
}
