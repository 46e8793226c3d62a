#include "read/link/launch_index.h"

#include <string.h>

struct launch_index make_launch_index(const struct profile *profile, uint32_t expected)
{
    enum { ROOM_FOR_ADDED = 64 };
    struct launch_index index = {.profile = profile, .seed = hash_seed()};
    size_t places = 16;
    while (places < expected)
        places *= 2;
    index.mask = places - 1;
    index.heads = memory_resize(NULL, places, sizeof *index.heads);
    memset(index.heads, 0xFF, places * sizeof *index.heads);
    array_reserve(&index.next, (uint64_t)profile->launches.count + ROOM_FOR_ADDED);
    index.next.count = profile->launches.count;
    return index;
}

void release_launch_index(struct launch_index *index)
{
    memory_release(index->heads);
    array_release(&index->next);
}

uint32_t index_launch(struct launch_index *index, uint32_t launch)
{
    const struct launch *indexed = &index->profile->launches.at[launch];
    if (launch == index->next.count)
        array_push(&index->next, NO_INDEX);
    uint32_t *slot = launch_slot(index, task_key(indexed->id, indexed->batch)), twin = *slot;
    index->next.at[launch] = twin == NO_INDEX ? NO_INDEX : index->next.at[twin];
    *slot = launch;
    return twin;
}
