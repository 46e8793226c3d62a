/* Finds the innermost range of a thread at each of a series of times that never goes back. */
#pragma once

#include "model/framework.h"

struct sweep {
    const range_list *ranges;
    const bool *counts; /* by label; NULL for all */
    index_array outer;  /* for each range passed so far, the one that holds it, or NO_INDEX */
    /* The rest is private. */
    uint32_t next;
    struct map innermost; /* by thread */
};

/* NO_INDEX if the thread was in none. */
uint32_t range_at(struct sweep *sweep, uint32_t thread, instant time);
void sweep_release(struct sweep *sweep);
