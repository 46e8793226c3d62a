/* Training steps and graph iterations. */
#pragma once

#include "base/array.h"
#include "base/time.h"

struct step {
    struct interval span;
    instant forward_start, backward_end; /* or NO_INSTANT */
    int64_t data_wait;                   /* ns from the step before to the forward pass */
    uint64_t index;
    uint32_t model;
    uint32_t first_phase, phase_count;
};

/* A gradient reduction or a wait for input, within a step. */
struct step_phase {
    struct interval span;
    bool is_reduction;
};
