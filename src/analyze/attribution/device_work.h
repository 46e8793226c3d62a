/* What a device did for the program: kernels, collectives and copies, each with who asked. */
#pragma once

#include "model/profile.h"

/* Times are nanoseconds, summed as if nothing ran at once. */
struct work_sum {
    int64_t tasks, time, communication, backward;
};

static inline void add_work(struct work_sum *sum, struct work_sum more)
{
    sum->tasks = add_saturating(sum->tasks, more.tasks);
    sum->time = add_saturating(sum->time, more.time);
    sum->communication = add_saturating(sum->communication, more.communication);
    sum->backward = add_saturating(sum->backward, more.backward);
}

struct piece_of_work {
    instant start;
    instant asked; /* when its operator began, or else its launch; or NO_INSTANT */
    int64_t nanoseconds;
    uint32_t op; /* see callers.h */
    bool is_collective;
};

static inline struct work_sum sum_of_piece(const struct piece_of_work *piece)
{
    return (struct work_sum){.tasks = 1,
                             .time = piece->nanoseconds,
                             .communication = piece->is_collective ? piece->nanoseconds : 0};
}

struct device_work {
    ARRAY(struct piece_of_work) pieces;
    struct work_sum whole;
};

struct device_work list_device_work(const struct profile *profile, const struct device *device);

/* Of all the runs of one operator, module, line or mark. */
struct named_work {
    const char *name;
    const char *within;    /* the name around its busiest run, or NULL */
    int64_t busiest;       /* the time of that run */
    int64_t count, host;   /* runs, and their nanoseconds on the host */
    struct work_sum self;  /* launched with nothing of its kind in between */
    struct work_sum total; /* launched at any depth, each piece once */
};

typedef ARRAY(struct named_work) named_work_list;
