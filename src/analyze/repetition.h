/* The outermost repetition in a sequence, in time close to linear. */
#pragma once

#include "base/array.h"

struct sequence {
    const uint32_t *symbols; /* each below `alphabet` */
    const float *weights;    /* how long each item took */
    uint32_t count, alphabet;
};

struct repetition {
    /* Where each turn starts, and then where the last one ends. Empty if nothing repeats. What lies
     * between two turns is part of the earlier one. */
    index_array bounds;
    uint32_t length;    /* of a usual turn */
    uint32_t irregular; /* turns that differ from it */
};

struct repetition find_repetition(const struct sequence *sequence);
