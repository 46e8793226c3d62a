/* How the vendor shows each sampled kind: its layer, its tables and its CSVs, as data. */
#pragma once

#include "model/profile.h"

enum cell_source {
    OF_SAMPLE,
    FLOORED, /* the same, but the C++ exporter keeps whole KiB */
    SAMPLE_TIME,
    DEVICE_ID, /* or "host" */
    CHANNEL_ID,
    CONSTANT,
    /* The rest sum up samples. */
    MEAN,
    MEAN_OR_LAST, /* the C++ exporter shows the last */
    LEAST,
    GREATEST,
    LAST,
    GROWTH,
    ADVICE /* what the vendor advises to provide */
};

/* A column of a table, or a key of a curve. Its `text`, and a curve's name and keys, may hold
 * {device}, the channel's {id} and {name}, and {Name} for the vendor's word for that name.
 * {000} is the id with three digits, and {die} is "die 1" or, without an id, "value". */
struct column_form {
    const char *heading; /* in the database, as in CREATE TABLE */
    enum cell_source from;
    const char *of, *per; /* a quantity, and one to divide it by */
    const char *channel;  /* if only channels of this name count */
    double unit;          /* in that of the quantity, if it differs */
    unsigned decimals;    /* 0 cuts the fraction off in a table, and rounds nothing in a curve */
    int constant;
    const char *text;
};

enum table_rows { EACH_SAMPLE, ONE_FOR_ALL = 1, ONE_FOR_EACH_ID = 2 };

struct table_form {
    const char *name;
    const struct column_form *columns; /* where the first heading comes again, so does a row */
    enum table_rows rows;
    /* Instead, for the few that are not so regular. */
    const char *header;
    void (*add_rows)(struct table *table, const struct series *series);
};

enum { MOST_CURVE_KEYS = 4 };

struct curve_form {
    const char *name;
    const struct column_form *keys;
    const char *channel; /* if only channels of this name have it */
    uint32_t thread;
    bool highest; /* of the samples with one time */
};

struct counter_layer {
    const char *name;
    unsigned sort_index;   /* in the C++ exporter */
    unsigned python_order; /* among the layers that the Python exporter numbers; 0 if it is not */
    unsigned python_index; /* its fixed index there, where that differs */
    bool quoted;           /* its values are strings */
};

struct sampled_output {
    const char *kind;
    struct counter_layer layer;
    const struct curve_form *curves;
    struct table_form tables[2], csvs[2];
};

// clang-format off
#define COLUMNS(...) (const struct column_form[]){__VA_ARGS__, {0}}
#define CURVES(...) (const struct curve_form[]){__VA_ARGS__, {0}}
#define CURVE(name, ...) {name, .keys = COLUMNS(__VA_ARGS__)}
#define CSV_DEVICE {"Device_id", .from = DEVICE_ID}
#define KIB .unit = BYTES_PER_KIB
#define MIB .unit = BYTES_PER_MIB
// clang-format on

extern const struct sampled_output SAMPLED_OUTPUTS[]; /* ends with a NULL kind */
const struct sampled_output *output_of(const struct series *series);

/* With its {...} filled in. */
const char *spell(const char *text, const struct series *series,
                  const struct data_channel *channel);

/* A column with its quantities found in one series. */
struct bound_column {
    const struct column_form *form;
    uint32_t of, per;
    const char **texts; /* by channel, once they are needed */
};

typedef ARRAY(struct bound_column) column_binding;
column_binding bind_columns(const struct column_form *forms, const struct series *series);
double column_number(const struct bound_column *column, const struct series *series,
                     const struct series_point *point);

/* The known values of one quantity in the whole capture, whatever the window. */
struct value_range {
    struct data_channel channel;
    struct interval span;
    double first, last, least, greatest, sum, count;
};

/* The first is of all channels; one follows for each id. `channel` is a name, or NULL for any. */
typedef ARRAY(struct value_range) value_ranges;
value_ranges ranges_of(const struct series *series, const char *quantity, const char *channel);

/* The rows of every series of that kind. */
struct table *table_of_kind(const struct profile *profile, const char *kind,
                            const struct table_form *form);

void add_core_totals(struct table *table, const struct series *series);
void add_core_metrics(struct table *table, const struct series *series);
