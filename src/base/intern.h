/* Gives equal byte strings one number, counting from 0. All zeros is an empty table. A capture
 * repeats a few hundred descriptions millions of times, so rows hold these numbers instead. */
#pragma once

#include "base/map.h"

struct bytes {
    const char *at;
    size_t size;
};

struct interner {
    ARRAY(struct bytes) entries;
    struct map by_hash;
    char *room;
    size_t room_left;
};

/* Copies never move, are aligned for any record, and are followed by a NUL. A struct must have no
 * padding, since its bytes are compared. */
uint32_t intern(struct interner *table, const void *bytes, size_t size);
/* NO_INDEX if the bytes were never interned. */
uint32_t find_interned(const struct interner *table, const void *bytes, size_t size);

static inline const void *interned(const struct interner *table, uint32_t id)
{
    return table->entries.at[id].at;
}
