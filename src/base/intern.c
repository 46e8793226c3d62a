#include "base/intern.h"

#include <string.h>

enum { LEAST_ROOM = 1 << 10, MOST_ROOM = 32 << 10, ROOM_AN_ENTRY = 32, ALIGNMENT = 8 };

static uint64_t hash_bytes(const char *bytes, size_t size, uint64_t seed)
{
    uint64_t hash = seed + size, words[2];
    for (; size >= sizeof words; bytes += sizeof words, size -= sizeof words) {
        memcpy(words, bytes, sizeof words);
        hash = hash_mix(words[0] ^ hash, words[1] ^ seed);
    }
    words[0] = words[1] = 0;
    if (size >= sizeof *words) { /* the two may overlap; a copy of `size` bytes would stall */
        memcpy(&words[0], bytes, sizeof *words);
        memcpy(&words[1], bytes + size - sizeof *words, sizeof *words);
    } else {
        for (size_t i = 0; i < size; i++)
            words[0] = words[0] << 8 | (uint8_t)bytes[i];
    }
    return hash_mix(words[0] ^ hash, words[1] ^ seed);
}

static const char *keep(struct interner *table, const void *bytes, size_t size)
{
    size_t needed = (size + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    if (needed > table->room_left) {
        /* Most tables stay small, and there are dozens. */
        size_t usual = MIN(LEAST_ROOM + (size_t)table->entries.count * ROOM_AN_ENTRY, MOST_ROOM);
        table->room_left = MAX(needed, usual);
        table->room = memory_zeroed(table->room_left, 1);
    }
    char *copy = table->room;
    if (size)
        memcpy(copy, bytes, size);
    table->room += needed;
    table->room_left -= needed;
    return copy;
}

/* Leaves `hash` at the key that the bytes have, or would get. */
static uint32_t look_up(const struct interner *table, const void *bytes, size_t size,
                        uint64_t *hash)
{
    *hash = hash_bytes(bytes, size, table->by_hash.seed);
    for (uint32_t id; (id = map_get(&table->by_hash, *hash)) != NO_INDEX; ++*hash) {
        const struct bytes *entry = &table->entries.at[id];
        if (entry->size == size && (!size || memcmp(entry->at, bytes, size) == 0))
            return id;
    }
    return NO_INDEX;
}

uint32_t find_interned(const struct interner *table, const void *bytes, size_t size)
{
    uint64_t hash;
    return look_up(table, bytes, size, &hash);
}

uint32_t intern(struct interner *table, const void *bytes, size_t size)
{
    uint64_t hash;
    if (!table->entries.count)
        map_reserve(&table->by_hash, 1); /* which picks the seed */
    uint32_t id = look_up(table, bytes, size, &hash);
    if (id != NO_INDEX)
        return id;
    array_push(&table->entries, (struct bytes){keep(table, bytes, size), size});
    map_put(&table->by_hash, hash, table->entries.count - 1);
    return table->entries.count - 1;
}
