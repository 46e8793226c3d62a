/* Finds launches by their ids. Tasks run roughly in the order of their ids, so neighbouring ids
 * get neighbouring places, which makes it several times as fast as a map. */
#pragma once

#include "model/profile.h"

struct launch_index {
    const struct profile *profile;
    uint32_t *heads;
    index_array next; /* by launch: another with the same place */
    uint64_t mask, seed;
};

struct launch_index make_launch_index(const struct profile *profile, uint32_t expected);
void release_launch_index(struct launch_index *index);

/* Where the launch with that task_key is named, or where NO_INDEX ends the search for it. */
static inline uint32_t *launch_slot(const struct launch_index *index, uint64_t key)
{
    enum { NEIGHBOURS = 256, AHEAD = 16 };
    const struct launch *launches = index->profile->launches.at;
    uint64_t start =
        hash_mix(hash_mix(key / NEIGHBOURS ^ index->seed, 0x9E3779B97F4A7C15), 0xD6E8FEB86659FD93);
    uint32_t *slot = &index->heads[(start + key % NEIGHBOURS) & index->mask];
    for (; *slot != NO_INDEX; slot = &index->next.at[*slot]) {
        const struct launch *launch = &launches[*slot];
        __builtin_prefetch(launch + AHEAD); /* the next ids meet the next launches */
        if (task_key(launch->id, launch->batch) == key)
            break;
    }
    return slot;
}

/* The launch takes the place of the one with the same ids, which is returned; or NO_INDEX. */
uint32_t index_launch(struct launch_index *index, uint32_t launch);
