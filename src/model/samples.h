/* What was sampled: series of numbers with units, which can be walked without knowing a kind. */
#pragma once

#include "base/intern.h"
#include "model/setup.h"

#define BYTES_PER_KIB 1024.0
#define BYTES_PER_MIB 1048576.0

struct quantity {
    const char *name, *unit; /* the unit of a plain number is empty */
};

struct sampled_kind {
    const char *name;
    const struct quantity *quantities;
    uint32_t width; /* how many */
};

// clang-format off
#define SAMPLED_KIND(name, ...) \
    {name, (const struct quantity[]){__VA_ARGS__}, COUNT_OF(((struct quantity[]){__VA_ARGS__}))}
// clang-format on

/* What was measured: a stack, a port, a core, a process. */
struct data_channel {
    int64_t id;       /* or UNNUMBERED */
    const char *name; /* may be empty */
};

enum { UNNUMBERED = -1 };

#define ONLY_CHANNEL ((struct data_channel){UNNUMBERED, ""})
#define AVERAGE_CHANNEL                                                                            \
    ((struct data_channel){UNNUMBERED, "average"}) /* of a kind's other channels */

struct series_point {
    instant time; /* NO_INSTANT if it is not known, or the values sum up the capture */
    uint32_t channel;
    bool hidden; /* outside the window */
};

/* The samples of one kind from one device. It has at least one. */
struct series {
    const struct sampled_kind *kind;
    const struct setup *setup;
    const struct device_setup *device; /* NULL for the host */
    ARRAY(struct data_channel) channels;
    ARRAY(struct series_point) points; /* as recorded */
    double_list values;                /* each point's quantities; NAN is unknown */
    struct interner channel_names;
    struct map channel_of_key;
};

typedef ARRAY(struct series) series_list;

static inline const double *values_at(const struct series *series, const struct series_point *point)
{
    return &series->values.at[(size_t)array_index(&series->points, point) * series->kind->width];
}

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* Copies the channel's name, and a value for each quantity. */
void add_point(struct series *series, instant time, struct data_channel channel,
               const double *values);

/* Its place among a point's values. The kind must have it. */
uint32_t find_quantity(const struct sampled_kind *kind, const char *name);

/* Such as "3 read"; empty for a kind's only channel. */
const char *channel_label(const struct data_channel *channel);
