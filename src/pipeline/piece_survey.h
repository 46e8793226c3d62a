/* Decodes and links each piece of a capture by itself, and keeps a few figures about it. */
#pragma once

#include "read/decode/decode.h"
#include "read/link/rest.h"

/* What some pieces have and others lack. The checks and the contents of a profile go by the first
 * and the last of each. */
enum landmark {
    LANDMARK_CONTENT = 0,                   /* plus the bit */
    LANDMARK_COUNTED = 32,                  /* plus the type of task */
    LANDMARK_STEP = LANDMARK_COUNTED + 512, /* work of a framework's step */
    LANDMARK_LANE,                          /* plus the lane, on which a launch ran */
};

/* The ids that a piece uses on one stream, with their batches. */
struct lane_use {
    uint32_t lane;
    struct index_range ids;
};

struct launching_call {
    instant start;
    uint32_t thread;
    bool starts_flow;
};

struct found_mark {
    uint32_t step;
    bool closes;
    instant launched;
};

struct surveyed_piece {
    bool is_irregular;         /* there is something to say about it */
    struct interval reach;     /* of its calls, launches and tasks */
    instant earliest_borrowed; /* of the calls that it borrowed and that launch in it */
    uint32_t calls, host_launches, added_launches;
    uint64_t records;
    instant latest;
    struct link_counts links;
    struct balance_sums sums;
    struct leads leads;
    index_array collectives; /* by series */
    index_array landmarks, uncounted;
    ARRAY(struct lane_use) lanes;
    ARRAY(struct found_mark) marks;
    ARRAY(struct launching_call) launching; /* only for a framework */
};

/* Set the first five members. */
struct piece_survey {
    const struct capture *capture;
    const struct profile *outline; /* all but the kinds that are divided, linked */
    const struct decoding *decoding;
    const struct division *division;
    bool has_framework;
    struct surveyed_piece *pieces;
    struct collective_counts series; /* each with a count of 0 */
    /* The rest is private. */
    _Atomic(const char *) obstacle;
    atomic_uint next;
    pthread_mutex_t lock;
};

/* Returns NULL, or why the pieces do not link as the whole would. */
const char *survey_pieces(struct piece_survey *survey);
