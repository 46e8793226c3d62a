/* The framework's allocator together with the graph engine's, as the CSVs and the tables list them.
 */
#pragma once

#include "model/profile.h"

/* Nothing in it is recorded. */
extern const struct memory_event NO_MEMORY_EVENT;

struct memory_history {
    memory_event_list events; /* by time */
    uint32_t *other_pools;    /* by event: the last one of the pool that it is summed with */
};

struct memory_history merge_memory_events(const struct profile *profile);
/* What is added to an event in a second row, or NULL if it has no such row. */
const struct memory_event *summed_with(const struct memory_history *history, size_t event);
const char *pool_name(const struct profile *profile, enum memory_pool pool);
const char *summed_pools_name(const struct profile *profile);

struct block_life {
    const struct memory_event *events[MEMORY_ACTIONS]; /* NULL for a release that did not happen */
    const struct memory_event *release;                /* the one whose totals are shown */
    bool of_engine;
};

/* The framework's blocks come first, and then the graph engine's. */
size_t count_blocks(const struct profile *profile);
struct block_life life_of_block(const struct profile *profile, size_t block);
