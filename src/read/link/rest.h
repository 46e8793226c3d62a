/* Some pieces of a capture can be linked without the rest, given a few figures about that. */
#pragma once

#include "model/profile.h"

/* By how much tasks seem to start before their launches. */
struct leads {
    ARRAY(int64_t) of_early;
    uint64_t launched; /* tasks, early or not */
};

/* The collectives of each series: see name_collectives. */
struct collective_counts {
    struct interner series;
    index_array counts;
};

/* What the checks of balance weigh their findings against. */
struct balance_sums {
    uint64_t tasks, due_launches, prompt_tasks;
    int64_t lead_of_called;
};

/* All zeros for a whole capture. */
struct rest {
    struct balance_sums sums;
    struct leads leads;
    struct collective_counts earlier_collectives;
    interval_list marked_steps; /* on the host, if the launches of all marks were found */
    uint64_t unowned_launches;  /* in no operator of the framework */
};

/* What linking has found that the profile does not say. */
struct link_findings {
    struct balance_sums sums;
    uint32_t host_launches;
    bool has_nameless_kernels; /* whose fate depends on how many the capture has */
};

static inline void add_link_counts(struct link_counts *sum, const struct link_counts *more)
{
    sum->linked_tasks += more->linked_tasks;
    sum->tasks_without_launch += more->tasks_without_launch;
    sum->launches_without_task += more->launches_without_task;
    sum->counters_without_task += more->counters_without_task;
}

/* The place of the collective's series among the counts, which it adds to if need be. */
uint32_t series_place(struct collective_counts *counts, const struct profile *profile,
                      const struct collective *collective);
void gather_leads(struct leads *leads, const struct profile *profile, const struct device *device);
/* When the host asked for a step's mark; NO_INSTANT if its task is not among those near it. */
instant mark_launched_at(const struct profile *profile, const struct device *device,
                         struct task_id id, instant time);
