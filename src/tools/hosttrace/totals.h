/* The machine's figures, summed by thread, name, CPU or source. */
#pragma once

#include "tools/hosttrace/machine.h"

enum grouping {
    BY_THREAD = 1,
    BY_NAME = 2,
    BY_CPU = 4,
    BY_SOURCE = 8,
};

/* Of the keys, only those of the grouping mean anything. */
struct total {
    uint32_t thread, cpu, source;
    text_id name;
    uint32_t threads; /* how many are summed, by name */
    struct usage usage;
};

typedef ARRAY(struct total) total_list;

/* Most running time first; by CPU alone, in the CPUs' order, and with the interrupts of the idle
 * task but not its time. Otherwise the idle task is left out. */
total_list total_usage(struct machine *machine, unsigned grouping);
/* By source too, with the idle task; only the interrupt figures are set. Most time first. */
total_list total_interrupts(struct machine *machine, unsigned grouping);

static inline int64_t switches_of(const struct usage *usage)
{
    return usage->voluntary + usage->involuntary;
}

static inline int64_t interrupts_of(const struct usage *usage)
{
    return usage->interrupts[HARD] + usage->interrupts[SOFT];
}

static inline int64_t interrupt_time_of(const struct usage *usage)
{
    return capped_sum(usage->interrupted[HARD], usage->interrupted[SOFT]);
}
