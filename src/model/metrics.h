/* A task's AI Core metrics: worked out from its performance counters, or given by a file. */
#pragma once

#include "model/task.h"

enum metric_unit {
    UNIT_COUNT,
    UNIT_RATIO,
    UNIT_NANOSECONDS,
    UNIT_KILOBYTES,
    UNIT_GIGABYTES_PER_SECOND
};

/* NULL for a count or a ratio. */
const char *unit_symbol(enum metric_unit unit);

enum formula {
    FORMULA_GIVEN, /* by a file */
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
    const char *name; /* such as mac_time, on either kind of core */
    enum metric_unit unit;
    enum formula formula;
    unsigned cores; /* bit per core_kind on which it means something; 0 for all */
    struct {
        uint32_t event;
        double weight;
    } terms[MOST_TERMS];
};

/* Every kind of core has these two. Any other time is that of a pipe. */
extern const struct metric TOTAL_TIME, TOTAL_CYCLES;

/* Ends with a NULL name; NULL for a group that we do not know. "Custom:..." has a plain count of
 * each of the events. */
const struct metric *find_metric_group(const struct chip *chip, const char *name,
                                       const struct event_list *events);

/* The metric of that name, which must last. One that no group has is a time, a ratio or a count, as
 * its name says. */
const struct metric *given_metric(const char *name);

/* A metric on one kind of core, with its events found among the counters. */
struct metric_column {
    const struct metric *metric;
    enum core_kind core;
    uint32_t place; /* among the profile's columns */
    int slots[MOST_TERMS];
};

struct metric_plan {
    ARRAY(struct metric_column) columns;
    bool separate_cores, coarse_core_time;
};

/* False if there are MOST_METRICS already. The metric must last. A given one has no `events`. */
bool add_metric(struct metric_plan *plan, enum core_kind core, const struct metric *metric,
                const struct event_list *events);
/* Returns the name of a group that is not known, or NULL. Cycles and core time need no group. */
const char *plan_metrics(struct metric_plan *plan, const struct setup *setup);
/* The column of that metric, or -1. Where cores are not separate, all are CORE_CUBE. */
int find_metric(const struct metric_plan *plan, enum core_kind core, const char *name);
/* "aic_" or "aiv_", or nothing where cores are not separate. */
const char *core_prefix(const struct metric_plan *plan, enum core_kind core);

/* For a time, its share of the core time. */
double evaluate_metric(const struct metric_column *column, const double *events, double cycles,
                       double nominal_mhz);
/* From the ratios as they are printed. */
double memory_bound(double load, double cube, double vector);

/* For task_metrics, which is what others call. `kernel` may be NULL. */
void compute_metrics(const struct metric_plan *plan, const struct device_setup *device,
                     const counter_list *counters, uint32_t reading, const struct kernel *kernel,
                     double values[MOST_METRICS]);

/* What a column's name ends in, by its metric's unit. */
extern const char *const UNIT_SUFFIXES[];
