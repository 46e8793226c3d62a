/* What a device was doing at each moment. */
#pragma once

#include "analyze/intervals.h"
#include "model/profile.h"

/* The numbers are those of the timeline's threads and of the database. */
enum activity { COMPUTING, COMMUNICATING, EXPOSED_COMMUNICATION, FREE, ACTIVITIES };

struct overlap {
    interval_list sets[ACTIVITIES]; /* only measure_work fills FREE; else see walk_activity */
    struct interval active;         /* FREE is what the others leave of this */
    const interval_list *window;    /* and of this, unless it is NULL */
};

static inline bool is_computing(const struct profile *profile, const struct task *task)
{
    const struct kernel *kernel = kernel_of(profile, launch_of(profile, task));
    return kernel && !(kernel->flags & KERNEL_COMMUNICATES);
}

/* As the vendor's files have it: FREE reaches from the device's first task of any kind to its last,
 * and so holds start-up and teardown. */
struct overlap measure_overlap(const struct profile *profile, const struct device *device);

/* An activity's intervals come in parts, which can be walked in any order. A part of FREE has any
 * number of them, and any other part has one. */
uint32_t count_parts(const struct overlap *overlap, enum activity activity);
typedef void interval_taker(void *context, struct interval span);
void walk_activity(const struct overlap *overlap, enum activity activity, uint32_t first_part,
                   uint32_t end_part, interval_taker *take, void *context);
interval_list list_free(const struct overlap *overlap);

/* As answers have it: FREE lies between the first kernel or collective and the last, and not where
 * work ran that a window leaves out. */
struct work_span {
    struct overlap overlap;
    struct interval span; /* NO_SPAN if there was no work */
    int64_t free_outside; /* nanoseconds that only the vendor's FREE holds */
};

struct work_span measure_work(const struct profile *profile, const struct device *device);
