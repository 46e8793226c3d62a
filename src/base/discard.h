/* For an array that is read once and then released, while another grows in its place. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

struct used_bytes {
    char *kept_from; /* at first, the start of the array */
};

enum { HUGE_PAGE_BYTES = 2 << 20, SOME_PAGES_BYTES = 128 << 10 };

/* Gives the system back the memory before `next`, in one of those steps. It then reads as zeros. */
static inline void discard_used(struct used_bytes *used, const void *next, size_t step)
{
    size_t to_boundary = -(uintptr_t)used->kept_from % step;
    if ((const char *)next - used->kept_from < (ptrdiff_t)(to_boundary + step))
        return;
    size_t bytes = ((size_t)((const char *)next - used->kept_from) - to_boundary) / step * step;
    madvise(used->kept_from + to_boundary, bytes, MADV_DONTNEED);
    used->kept_from += to_boundary + bytes;
}
