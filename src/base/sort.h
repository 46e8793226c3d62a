/* A stable merge sort that is close to linear on records that are almost in order, as a
 * capture's are. It is inlined so that each use gets its comparison and element size built in. */
#pragma once

#include <string.h>

#include "base/array.h"

#define SORT_INLINE static inline __attribute__((always_inline))

enum { SORT_RUN = 16, SORT_LARGEST_ITEM = 256 };

typedef bool comes_before(const void *a, const void *b);

SORT_INLINE void sort_run(char *items, size_t count, size_t size, comes_before *before)
{
    _Alignas(max_align_t) char held[SORT_LARGEST_ITEM];
    for (size_t next = 1; next < count; next++) {
        char *place = items + next * size;
        prefetch_after(place);
        if (!before(place, place - size))
            continue;
        memcpy(held, place, size);
        do {
            memcpy(place, place - size, size);
            place -= size;
        } while (place > items && before(held, place - size));
        memcpy(place, held, size);
    }
}

/* How many of the sorted items do not come after `key`. */
SORT_INLINE size_t sort_rank(const char *items, size_t count, size_t size, const void *key,
                             comes_before *before)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (before(key, items + middle * size))
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

SORT_INLINE void sort_items(void *base, size_t count, size_t size, comes_before *before)
{
    char *items = base, *spare = NULL;
    size_t spare_count = 0;
    for (size_t first = 0; first < count; first += SORT_RUN)
        sort_run(items + first * size, MIN(SORT_RUN, count - first), size, before);
    for (size_t width = SORT_RUN; width < count; width *= 2) {
        for (size_t first = 0; first + width < count; first += 2 * width) {
            char *right = items + (first + width) * size;
            char *end = items + MIN(first + 2 * width, count) * size;
            if (!before(right, right - size))
                continue;
            size_t moving = width - sort_rank(items + first * size, width, size, right, before);
            if (!spare || moving > spare_count)
                spare = memory_resize(spare, spare_count = 2 * moving, size);
            char *out = right - moving * size;
            memcpy(spare, out, moving * size);
            for (char *left = spare; out < right; out += size) {
                char **from = right < end && before(right, left) ? &right : &left;
                memcpy(out, *from, size);
                *from += size;
            }
        }
    }
    memory_release(spare);
}

#define array_sort(array, before)                                                                  \
    do {                                                                                           \
        _Static_assert(sizeof(*(array)->at) <= SORT_LARGEST_ITEM, "too large to sort");            \
        sort_items((array)->at, (array)->count, sizeof(*(array)->at), before);                     \
    } while (0)

#define array_rank(array, key, before)                                                             \
    sort_rank((const char *)(array)->at, (array)->count, sizeof(*(array)->at), key, before)

/* Defines a comparison from an expression over the two elements `a` and `b`. */
#define DEFINE_ORDER(name, type, ...)                                                              \
    static inline bool name(const void *first, const void *second)                                 \
    {                                                                                              \
        __typeof__(type) const *a = first, *b = second;                                            \
        return __VA_ARGS__;                                                                        \
    }

DEFINE_ORDER(real_before, double, *a < *b)
