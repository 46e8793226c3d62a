/* What sampled kinds of data and other small kinds become: curves for the timeline, and tables
 * that are ready to be written. The writers need to know nothing about any of these kinds. */
#pragma once

#include "base/table.h"
#include "model/setup.h"

/* The vendor's two exporters place a layer differently: see export/timeline/counters.c. */
struct counter_layer {
    const char *name;
    unsigned sort_index;   /* in the C++ exporter */
    unsigned turn;         /* in which the Python exporter gives out indices; 0 if it takes none */
    unsigned python_index; /* its fixed index there, where that differs */
    bool quoted;           /* its values are strings */
};

enum { MOST_CURVE_KEYS = 4 };

struct curve_point {
    instant time;
    double values[MOST_CURVE_KEYS]; /* NAN for a key that has none at this time */
};

struct curve {
    const struct counter_layer *layer;
    const struct device_setup *device; /* NULL for the host */
    const char *name;
    uint32_t thread;
    const char *keys[MOST_CURVE_KEYS];
    ARRAY(struct curve_point) points;
};

typedef ARRAY(struct table *) table_list;

/* Tables with one name are parts of one CSV or one database table, whose columns are as in CREATE
 * TABLE. There, a text is stored as its id and an instant as nanoseconds. */
struct samples {
    ARRAY(struct curve *) curves;
    table_list csvs, database_tables;
};

/* The list's table of that name, which is created if there is none. */
struct table *table_named(table_list *list, const char *name, const char *columns);
typedef ARRAY(table_list) table_groups;
table_groups group_by_name(const table_list *tables);
/* The parts of one table, as one. */
struct table *join_tables(const table_list *parts);
void samples_append(struct samples *samples, const struct samples *more);

/* Joins the curve's last point if that has this time and lacks this key. The key must last. */
void plot(struct curve *curve, instant time, const char *key, double value);

/* Of a curve's first key. */
struct spread {
    double least, greatest, mean;
};

struct spread spread_of(const struct curve *curve);
