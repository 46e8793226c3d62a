/* Growable flat arrays. All zeros is an empty one. Indices fit in 32 bits. */
#pragma once

#include "base/scope.h"

#define NO_INDEX UINT32_MAX
#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

typedef ARRAY(uint32_t) index_array;
typedef ARRAY(double) double_list;

void *array_grown(void *items, uint32_t *capacity, size_t size) __attribute__((returns_nonnull));

void *array_reserved(void *items, uint32_t *capacity, size_t size, uint64_t count);

/* Room for that many in all, which are sure to come: it is cheaper to get at once. */
#define array_reserve(array, wanted)                                                               \
    ((void)((array)->at =                                                                          \
                array_reserved((array)->at, &(array)->capacity, sizeof(*(array)->at), wanted)))

/* Gives back the room that was reserved and not used. */
#define array_fit(array)                                                                           \
    ((void)((array)->at = memory_resize((array)->at, (array)->capacity = (array)->count,           \
                                        sizeof(*(array)->at))))

/* Appends a value, which must not read the array itself, and gives its address. */
#define array_add(array, ...)                                                                      \
    ((void)((!(array)->at || (array)->count == (array)->capacity) &&                               \
            ((array)->at = array_grown((array)->at, &(array)->capacity, sizeof(*(array)->at)))),   \
     (array)->at[(array)->count] = (__VA_ARGS__), &(array)->at[(array)->count++])

#define array_push(array, ...) ((void)array_add(array, __VA_ARGS__))

#define array_each(item, array)                                                                    \
    for (__typeof__(*(array)->at) *item = (array)->at;                                             \
         item && item != (array)->at + (array)->count; item++)

/* The two must be different arrays. */
#define array_append(array, more)                                                                  \
    do {                                                                                           \
        array_each (appended_, more)                                                               \
            array_push(array, *appended_);                                                         \
    } while (0)

/* Removes the items for which the condition is false. */
#define array_keep(item, array, ...)                                                               \
    do {                                                                                           \
        uint32_t kept_ = 0;                                                                        \
        array_each (item, array)                                                                   \
            if (__VA_ARGS__)                                                                       \
                (array)->at[kept_++] = *(item);                                                    \
        (array)->count = kept_;                                                                    \
    } while (0)

/* The first item for which the condition is true, or NULL. */
#define array_find(item, array, ...)                                                               \
    __extension__({                                                                                \
        __typeof__(*(array)->at) *first_ = NULL;                                                   \
        array_each (item, array)                                                                   \
            if (__VA_ARGS__) {                                                                     \
                first_ = (item);                                                                   \
                break;                                                                             \
            }                                                                                      \
        first_;                                                                                    \
    })

/* For walks through arrays larger than the cache, which the processor's own guesses lag behind. */
static inline void prefetch_after(const void *item)
{
    enum { AHEAD_BYTES = 2048 };
    __builtin_prefetch(
        (const void *)((uintptr_t)item + AHEAD_BYTES)); // NOLINT(performance-no-int-to-ptr)
}

#define array_index(array, item) ((uint32_t)((item) - (array)->at))

#define array_last(array) (&(array)->at[(array)->count - 1])

#define array_release(array)                                                                       \
    (memory_release((array)->at), (array)->at = NULL,                                              \
     (void)((array)->count = (array)->capacity = 0))
