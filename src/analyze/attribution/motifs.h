/* The stretches that come again and again in a list of symbols, of any length. */
#pragma once

#include "base/array.h"

/* No motif reaches across this symbol. */
#define MOTIF_BREAK NO_INDEX

enum { FEWEST_RUNS_OF_MOTIF = 3 };

struct motif {
    index_array starts; /* in order; no two runs overlap */
    uint32_t length;
};

struct motifs {
    ARRAY(struct motif) found; /* one may lie inside another that runs less often */
    bool is_cut_short;         /* rare ones may be missing: the search is held to linear time */
};

struct motifs find_motifs(const uint32_t *symbols, uint32_t count);
