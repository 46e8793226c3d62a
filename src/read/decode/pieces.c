/* Says which piece a record belongs to, and reads the records of some. */
#include "read/decode/pieces.h"

#include "base/sort.h"

DEFINE_ORDER(tick_before, uint64_t, *a < *b)

uint32_t search_host_piece(const struct division *division, uint64_t tick)
{
    return (uint32_t)array_rank(&division->cuts, &tick, tick_before);
}

/* A task's last records may come a little after the next one's first, so there the id decides. */
static bool is_past(const struct division *division, const struct gate *gate,
                    const struct record_place *place)
{
    uint64_t apart = MAX(place->tick, gate->reached) - MIN(place->tick, gate->reached);
    return apart > division->near_ticks ? place->tick > gate->reached
                                        : (int16_t)(place->id.task - gate->task) >= 0;
}

DEFINE_ORDER(reached_before, struct gate, a->reached < b->reached)

static uint32_t piece_of_task(struct piece_finder *finder, const struct record_place *place)
{
    const struct division *division = finder->division;
    uint32_t lane = division->lane_of_stream[place->id.stream];
    if (!lane)
        return 0;
    if (!finder->lanes)
        finder->lanes = memory_zeroed(division->gates_of_lane.count + 1, sizeof *finder->lanes);
    struct index_range all = division->gates_of_lane.at[lane - 1];
    const struct gate *gates = division->gates.at, key = {.reached = place->tick};
    uint32_t at = finder->lanes[lane].gate;
    if (!at--)
        at =
            all.first + (uint32_t)sort_rank((const char *)(gates + all.first + 1),
                                            all.last - all.first, sizeof key, &key, reached_before);
    while (at < all.last && is_past(division, &gates[at + 1], place))
        at++;
    while (at > all.first && !is_past(division, &gates[at], place))
        at--;
    uint64_t near = division->near_ticks, from = gates[at].reached;
    uint64_t until = at < all.last ? gates[at + 1].reached : UINT64_MAX;
    finder->lanes[lane] =
        (struct lane_guess){at == all.first ? 0 : from + MIN(near, UINT64_MAX - from),
                            until - MIN(near, until), at + 1, gates[at].piece};
    return gates[at].piece;
}

struct index_range search_pieces(struct piece_finder *finder, const struct record_place *place)
{
    if (place->is_of_task) {
        uint32_t piece = piece_of_task(finder, place);
        return (struct index_range){piece, piece};
    }
    finder->piece = host_piece(finder->division, finder->piece, place->tick);
    return (struct index_range){finder->piece,
                                place->until > place->tick
                                    ? host_piece(finder->division, finder->piece, place->until)
                                    : finder->piece};
}

static bool has_any(const struct piece_choice *choice, struct index_range pieces)
{
    for (uint32_t piece = MAX(pieces.first, choice->pieces.first);
         piece <= MIN(pieces.last, choice->pieces.last); piece++)
        if (!choice->keeps || choice->keeps[piece])
            return true;
    return false;
}

static void take_chosen(struct piece_choice *choice, const struct divided_stream *stream,
                        struct decoding *decoding, struct piece_finder *finder,
                        const uint8_t *bytes, uint32_t index)
{
    const struct stream_block *block = &stream->file.blocks.at[index];
    const struct kind *kind = stream->kind;
    struct index_range pieces = stream->pieces_of_block[index];
    uint64_t position = stream->file.slice_starts.at[block->slice] + block->offset, own = 0;
    bool is_mixed = pieces.first != pieces.last;
    for (size_t at = 0; at < block->bytes; at += kind->format.size) {
        struct cursor record = {bytes + at, kind->format.size};
        decoding->reader.position = position + at;
        if (is_mixed) {
            const struct record_place place = kind->place(decoding, record);
            pieces = find_pieces(finder, &place);
        }
        if (!is_mixed || has_any(choice, (struct index_range){pieces.first, pieces.first})) {
            own++;
            kind->read_record(decoding, record);
        } else if (has_any(choice, pieces)) { /* only calls last */
            uint32_t before = decoding->records->calls.count;
            kind->read_record(decoding, record);
            uint32_t added = decoding->records->calls.count - before;
            choice->borrowed += added;
            choice->borrowed_before += pieces.first < choice->numbered_from ? added : 0;
        }
    }
    choice->records += own;
}

static void read_chosen(struct piece_choice *choice, const struct divided_stream *stream,
                        struct decoding *decoding)
{
    struct index_range blocks = {NO_INDEX, 0};
    for (uint32_t piece = choice->pieces.first; piece <= choice->pieces.last; piece++)
        blocks = (struct index_range){MIN(blocks.first, stream->blocks_of_piece[piece].first),
                                      MAX(blocks.last, stream->blocks_of_piece[piece].last)};
    uint64_t bytes_chosen = 0;
    for (uint32_t block = blocks.first; stream->kind->expect && block <= blocks.last; block++)
        if (has_any(choice, stream->pieces_of_block[block]))
            bytes_chosen += stream->file.blocks.at[block].bytes;
    if (bytes_chosen)
        stream->kind->expect(decoding, bytes_chosen / stream->kind->format.size);
    struct block_reader reader = {.stream = &stream->file};
    struct piece_finder finder = {.division = choice->division};
    decoding->reader.slice_starts = stream->file.slice_starts;
    begin_blocks(&reader);
    for (uint32_t block = blocks.first; block <= blocks.last && !choice->failed; block++) {
        if (!has_any(choice, stream->pieces_of_block[block]))
            continue;
        const uint8_t *bytes = read_block(&reader, block);
        if (bytes)
            take_chosen(choice, stream, decoding, &finder, bytes, block);
        else
            choice->failed = true;
    }
    end_blocks(&reader);
    memory_release(finder.lanes);
}

void read_pieces(struct piece_choice *choice, const struct kind *kind, struct decoding *decoding)
{
    decoding->reader.records = decoding->reader.stream->bytes / kind->format.size;
    if (choice->division)
        array_each (stream, &choice->division->streams)
            if (stream->file.stream == decoding->reader.stream)
                read_chosen(choice, stream, decoding);
}
