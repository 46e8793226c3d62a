/* Which threads are held back, and mainly by what. */
#pragma once

#include "model/answer.h"
#include "tools/hosttrace/totals.h"

enum bottleneck {
    BOTTLENECK_CPU_WAIT,
    BOTTLENECK_LATENCY,
    BOTTLENECK_SWITCHES,
    BOTTLENECK_MIGRATIONS,
    BOTTLENECK_INTERRUPTS,
    BOTTLENECKS,
};

struct limits {
    double most[BOTTLENECKS];
};

struct limits default_limits(void);

/* The name of the one that is furthest over its limit, or NULL. */
const char *main_bottleneck(const struct machine *machine, const struct usage *usage,
                            const struct limits *limits);
/* Adds their table, worst first, and the first sentences of the verdict. Returns how many. */
uint32_t find_problems(struct answer *answer, struct machine *machine, const total_list *threads,
                       const struct limits *limits);
