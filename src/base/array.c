#include "base/array.h"

#include <sys/mman.h>
#include <unistd.h>

void *array_grown(void *items, uint32_t *capacity, size_t size)
{
    /* Room that is never used costs only addresses, but those may be limited too. */
    enum { LARGE_BYTES = 8 << 20 };
    uint64_t more = *capacity * size < LARGE_BYTES ? *capacity : *capacity / 8;
    uint64_t wanted = MIN(*capacity + more + 8, NO_INDEX - 1);
    if (wanted == *capacity)
        scope_abandon(OUTCOME_NO_MEMORY);
    items = memory_resize(items, wanted, size);
    *capacity = (uint32_t)wanted;
    return items;
}

/* Getting and freeing small pages is a third of the time that loading takes. */
static void ask_for_huge_pages(char *start, size_t bytes)
{
    enum { SEVERAL_PAGES = 8 << 20 };
    if (bytes < SEVERAL_PAGES)
        return;
    size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise(start - before, before + bytes, MADV_HUGEPAGE);
}

void *array_reserved(void *items, uint32_t *capacity, size_t size, uint64_t count)
{
    count = MIN(count, NO_INDEX - 1);
    if (count <= *capacity)
        return items;
    items = memory_resize(items, count, size);
    ask_for_huge_pages(items, count * size);
    *capacity = (uint32_t)count;
    return items;
}
