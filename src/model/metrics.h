/* From a task's performance counters to the figures in op_summary. */
#pragma once

#include "model/task.h"

enum formula {
    FORMULA_CORE_TIME,
    FORMULA_CYCLES,
    FORMULA_BUSY_TIME, /* a share of the core time */
    FORMULA_SHARE,     /* the weighted sum over the cycles */
    FORMULA_SUM,
    FORMULA_QUOTIENT,  /* the first event over the second */
    FORMULA_BANDWIDTH, /* weights are bits per event */
};

enum { MOST_TERMS = 5, MOST_METRICS = 64 };

struct metric {
    const char *name; /* as in the database; times are nanoseconds there */
    enum formula formula;
    unsigned cores; /* bit per core_kind on which it means something */
    struct {
        uint32_t event;
        double weight;
    } terms[MOST_TERMS];
    const char *unit; /* of the CSV column */
};

static inline bool is_time_metric(const struct metric *metric)
{
    return metric->formula == FORMULA_CORE_TIME || metric->formula == FORMULA_BUSY_TIME;
}

/* Ends with a NULL name; NULL for a group that we do not know. "Custom:..." has a plain count of
 * each of the events. */
const struct metric *find_metric_group(const struct chip *chip, const char *name,
                                       const struct event_list *events);

/* A metric on one kind of core, with its events found among the counters. */
struct metric_column {
    const struct metric *metric;
    const char *name, *heading; /* no heading: only the database has it */
    enum core_kind core;
    int slots[MOST_TERMS];
};

struct metric_plan {
    ARRAY(struct metric_column) columns;
    bool separate_cores, coarse_core_time;
};

/* Returns the name of a group that is not known, or NULL. Cycles and core time need no group. */
const char *plan_metrics(struct metric_plan *plan, const struct setup *setup);
/* The column of that name, or -1. */
int find_metric(const struct metric_plan *plan, const char *name);

/* For a time, its share of the core time. */
double evaluate_metric(const struct metric_column *column, const double *events, double cycles,
                       double nominal_mhz);
/* From the ratios as they are printed. */
double memory_bound(double load, double cube, double vector);

/* Fills one value per column. `kernel` may be NULL. */
void compute_metrics(const struct metric_plan *plan, const struct device_setup *device,
                     const counter_list *counters, uint32_t reading, const struct kernel *kernel,
                     double values[MOST_METRICS]);

/* How long each core worked, in ns: the blocks run in waves over the cores. */
double core_time(uint64_t cycles, double mhz, uint32_t blocks, uint32_t cores);
