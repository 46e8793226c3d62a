/* A hash map from 64-bit keys to indices. All zeros is an empty one. Hashes are seeded anew in
 * each process, so that no input can be made to collide; nothing may depend on their order. */
#pragma once

#include "base/array.h"

struct map_slot {
    uint64_t key;
    uint32_t value;
} __attribute__((packed, aligned(4)));

struct map {
    struct map_slot *slots;
    size_t capacity, count;
    uint64_t seed;
};

uint64_t hash_seed(void);

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline size_t map_home(const struct map *map, uint64_t key)
{
    return hash_mix(hash_mix(key ^ map->seed, 0x9E3779B97F4A7C15), 0xD6E8FEB86659FD93) &
           (map->capacity - 1);
}

/* The key's slot, or the free one where it would go. */
static inline struct map_slot *map_probe(const struct map *map, uint64_t key)
{
    size_t at = map_home(map, key);
    while (map->slots[at].value != NO_INDEX && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

/* NO_INDEX if the key is absent. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : NO_INDEX;
}

/* Both return the value that the key had, or NO_INDEX. */
uint32_t map_put(struct map *map, uint64_t key, uint32_t value);
uint32_t map_remove(struct map *map, uint64_t key);

/* The key's value; a new key is first given `fresh`. */
static inline uint32_t map_get_or_put(struct map *map, uint64_t key, uint32_t fresh)
{
    uint32_t value = map_get(map, key);
    if (value != NO_INDEX)
        return value;
    map_put(map, key, fresh);
    return fresh;
}

void map_reserve(struct map *map, size_t count);
void map_release(struct map *map);

/* The element of `array` that `map` holds for `key`; a new key appends the given element. */
#define map_element(map, key, array, ...)                                                          \
    __extension__({                                                                                \
        uint32_t found_ = map_get_or_put(map, key, (array)->count);                                \
        found_ == (array)->count ? array_add(array, __VA_ARGS__) : &(array)->at[found_];           \
    })

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}
