/* Divides a capture into pieces that can be decoded and linked apart. A piece is a stretch of the
 * host's time, with the device's records of whatever was launched then. */
#pragma once

#include "read/capture/blocks.h"
#include "read/decode/decoder.h"

/* Both ends count. */
struct index_range {
    uint32_t first, last;
};

/* The first launch that a piece has on a stream. Records from its own on are that piece's. */
struct gate {
    uint64_t launched, reached; /* ticks of the device; the second is UINT64_MAX if it never is */
    uint32_t piece;
    uint16_t stream, task;
};

struct divided_stream {
    const struct kind *kind;
    struct blocked_stream file;
    struct index_range *pieces_of_block, *blocks_of_piece;
};

struct division {
    uint32_t count;
    ARRAY(uint64_t) cuts; /* the host's tick at which each piece but the first begins */
    ARRAY(struct divided_stream) streams;
    ARRAY(struct gate) gates; /* by stream, then by piece */
    ARRAY(struct index_range) gates_of_lane;
    uint32_t *lane_of_stream; /* plus one */
    uint64_t near_ticks;      /* of the device: too few for its task ids to come half round */
    uint64_t records;
    flip_list flips; /* the host's */
};

/* `first` to `last`, or those of them that `keeps` has. */
struct piece_choice {
    const struct division *division; /* NULL to read none of the kinds that are divided */
    struct index_range pieces;
    const bool *keeps;
    uint32_t numbered_from; /* see `borrowed_before` */
    /* Decoding sets the rest. A call that lasts into a piece is read with it, as borrowed. */
    _Atomic uint64_t records;
    uint64_t borrowed, borrowed_before; /* the second: from pieces before `numbered_from` */
    atomic_bool failed;
};

/* `decoding` has what the first pass has read. Returns NULL, or why it cannot be done. */
const char *divide_capture(struct division *division, const struct capture *capture,
                           const struct decoding *decoding, uint64_t piece_bytes);

/* Between these ticks, a lane's records are of that piece whatever their ids. */
struct lane_guess {
    uint64_t after, before;
    uint32_t gate, piece; /* the first plus one */
};

/* Finds the pieces of records that come roughly in order. Start with `division` set. */
struct piece_finder {
    const struct division *division;
    uint32_t piece;
    struct lane_guess *lanes; /* by lane_of_stream */
};

uint32_t search_host_piece(const struct division *division, uint64_t tick);

static inline uint32_t host_piece(const struct division *division, uint32_t guess, uint64_t tick)
{
    const uint64_t *cuts = division->cuts.at;
    bool is_right = (!guess || cuts[guess - 1] <= tick) &&
                    (guess == division->cuts.count || tick < cuts[guess]);
    return is_right ? guess : search_host_piece(division, tick);
}

struct index_range search_pieces(struct piece_finder *finder, const struct record_place *place);

/* The piece that owns the record, and the last that it lasts into. */
static inline struct index_range find_pieces(struct piece_finder *finder,
                                             const struct record_place *place)
{
    if (place->is_of_task && finder->lanes) {
        const struct lane_guess *lane =
            &finder->lanes[finder->division->lane_of_stream[place->id.stream]];
        if (place->tick > lane->after && place->tick < lane->before)
            return (struct index_range){lane->piece, lane->piece};
    }
    return search_pieces(finder, place);
}

/* In place of read_records, for a kind that has a `place`. */
void read_pieces(struct piece_choice *choice, const struct kind *kind, struct decoding *decoding);
