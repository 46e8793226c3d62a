/* For an array that is read once and then released, while another grows in its place. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>

struct used_bytes {
    char *kept_from; /* at first, the start of the array */
};

/* Gives the system back the memory before `next`, a huge page at a time. It then reads as zeros. */
static inline void discard_used(struct used_bytes *used, const void *next)
{
    enum { STEP = 2 << 20 };
    size_t to_boundary = -(uintptr_t)used->kept_from % STEP;
    if ((size_t)((const char *)next - used->kept_from) < to_boundary + STEP)
        return;
    madvise(used->kept_from + to_boundary, STEP, MADV_DONTNEED);
    used->kept_from += to_boundary + STEP;
}
