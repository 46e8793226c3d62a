/* What the steps of dividing a capture share: their state, and a walk over blocks of records. */
#pragma once

#include "read/decode/pieces.h"

#define DAMAGED "a file is damaged"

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

void run_scan(struct scan *scan);
/* Adds a copy of `scan` for each job's worth of its stream's blocks. */
void add_scans(scan_list *scans, struct scan scan);
void run_scans(scan_list *scans);

/* Chooses about `wanted` pieces, and places the blocks of the calls in them. */
void cut_host(struct dividing *dividing, uint64_t wanted);
/* After the cuts, and in this order. They place the blocks of the tracks, and of the task log. */
void list_gates(struct dividing *dividing);
void find_when_gates_are_reached(struct dividing *dividing);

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

static inline struct index_range pieces_of_ticks(const struct division *division,
                                                 struct tick_span span)
{
    return (struct index_range){search_host_piece(division, span.start),
                                search_host_piece(division, span.end)};
}
