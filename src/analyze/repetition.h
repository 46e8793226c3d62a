/* The outermost repetition in a sequence, in time close to linear. */
#pragma once

#include "base/array.h"

struct sequence {
    const uint32_t *symbols; /* each below `alphabet` */
    const float *weights;    /* how long each item took */
    uint32_t count, alphabet;
};

struct repetition {
    /* Where each repeat starts, and then where the last one ends. Empty if there are none. What
     * lies between two repeats is part of the earlier one. */
    index_array bounds;
    uint32_t length;    /* of a usual repeat */
    uint32_t irregular; /* repeats that differ from it */
};

struct repetition find_repetition(const struct sequence *sequence);
