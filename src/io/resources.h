/* What this process may use, which in a container or a batch job is less than the machine has. */
#pragma once

#include <stdint.h>

struct resources {
    unsigned cores;
    uint64_t memory_bytes;
};

/* From the CPU affinity, the free memory, and what is left under the limits of the address space
 * and of the cgroup (v1 or v2).
 * `root` is prefixed to /proc and /sys: "" except in tests. */
struct resources available_resources(const char *root);
/* Gives the current scope that many threads, or one for each core if that is 0; but no more than
 * fit in an eighth of the memory. */
void use_threads(unsigned wanted);
/* The memory that can still be had, less what the scope's threads will take. */
uint64_t memory_left(void);
