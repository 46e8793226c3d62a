#include "base/map.h"

#include <string.h>
#include <sys/auxv.h>

uint64_t hash_seed(void)
{
    /* The kernel hands every process 16 random bytes. */
    const void *random = (const void *)getauxval(AT_RANDOM); // NOLINT(performance-no-int-to-ptr)
    uint64_t words[2] = {0x2545F4914F6CDD1D, 0x9E3779B97F4A7C15};
    if (random)
        memcpy(words, random, sizeof words);
    return hash_mix(words[0] | 1, words[1] | 1);
}

static bool has_room(const struct map *map, size_t count)
{
    return count * 3 <= map->capacity * 2;
}

void map_reserve(struct map *map, size_t count)
{
    if (has_room(map, count))
        return;
    struct map grown = {.capacity = 16, .count = map->count, .seed = hash_seed()};
    while (!has_room(&grown, count))
        grown.capacity *= 2;
    grown.slots = memory_resize(NULL, grown.capacity, sizeof *grown.slots);
    memset(grown.slots, 0xFF, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value != NO_INDEX)
            *map_probe(&grown, map->slots[i].key) = map->slots[i];
    memory_release(map->slots);
    *map = grown;
}

uint32_t map_put(struct map *map, uint64_t key, uint32_t value)
{
    if (!has_room(map, map->count + 1))
        map_reserve(map, map->count + 1);
    struct map_slot *slot = map_probe(map, key);
    uint32_t previous = slot->value;
    map->count += previous == NO_INDEX;
    *slot = (struct map_slot){key, value};
    return previous;
}

uint32_t map_remove(struct map *map, uint64_t key)
{
    if (!map->count)
        return NO_INDEX;
    size_t mask = map->capacity - 1, hole = (size_t)(map_probe(map, key) - map->slots);
    uint32_t value = map->slots[hole].value;
    if (value == NO_INDEX)
        return NO_INDEX;
    /* Later keys that probed past the hole move back into it, so no tombstone is needed. */
    for (size_t at = (hole + 1) & mask; map->slots[at].value != NO_INDEX; at = (at + 1) & mask) {
        if (((at - map_home(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = NO_INDEX;
    map->count--;
    return value;
}

void map_release(struct map *map)
{
    memory_release(map->slots);
    *map = (struct map){0};
}
