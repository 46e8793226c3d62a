#include "base/array.h"

void *array_grown(void *items, uint32_t *capacity, size_t size)
{
    uint64_t wanted = MIN((uint64_t)*capacity * 2 + 8, NO_INDEX - 1);
    if (wanted == *capacity)
        scope_abandon(OUTCOME_NO_MEMORY);
    items = memory_resize(items, wanted, size);
    *capacity = (uint32_t)wanted;
    return items;
}
