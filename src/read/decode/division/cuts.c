/* Finds the ticks at which the host's records can be cut. */
#include "base/parallel.h"
#include "base/sort.h"
#include "read/decode/division/dividing.h"

enum { CLEAR_TICKS = 16, LONG_CALL_NS = 100000 };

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

void cut_host(struct dividing *dividing, uint64_t wanted)
{
    struct division *division = dividing->division;
    uint32_t count = dividing->calls->file.blocks.count;
    scan_list scans = {0};
    dividing->all_calls = memory_zeroed(count, sizeof *dividing->all_calls);
    dividing->busy = memory_zeroed(count, sizeof *dividing->busy);
    add_scans(&scans, (struct scan){dividing, dividing->calls, .take = take_hulls});
    run_scans(&scans);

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
