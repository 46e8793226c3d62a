/* Gives equal byte strings one number, counting from 0. All zeros is an empty table. A capture
 * repeats a few hundred descriptions millions of times, so rows hold these numbers instead. */
#pragma once

#include <string.h>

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

static inline uint32_t intern_text(struct interner *table, const char *text)
{
    return intern(table, text, strlen(text));
}

/* The table's copy; NULL for NULL. */
static inline const char *interned_text(struct interner *table, const char *text)
{
    return text ? interned(table, intern_text(table, text)) : NULL;
}

/* For an array with an element for each entry of a table: that of `id`. The newest entry appends
 * the given element. */
#define interned_element(id, array, ...)                                                           \
    __extension__({                                                                                \
        uint32_t id_ = id;                                                                         \
        id_ == (array)->count ? array_add(array, __VA_ARGS__) : &(array)->at[id_];                 \
    })
