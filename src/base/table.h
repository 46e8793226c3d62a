/* A small result, in a form that any writer can take. */
#pragma once

#include "base/intern.h"
#include "base/names.h"
#include "base/time.h"

enum cell_type {
    CELL_NONE, /* N/A */
    CELL_TEXT,
    CELL_INTEGER,
    CELL_REAL,
    CELL_INSTANT,  /* shown in microseconds */
    CELL_DURATION, /* nanoseconds, shown in microseconds */
};

struct cell {
    enum cell_type type;
    unsigned decimals;
    union {
        const char *text;
        int64_t integer;
        double real;
    };
};

enum chart_kind { CHART_NONE, CHART_BARS /* stacked */, CHART_LINES };

/* For writers that can draw: some adjacent columns against one of labels. */
struct chart {
    enum chart_kind kind;
    uint32_t labels, first_values, value_count;
};

struct table {
    const char *name;
    const char *title; /* for people; a table without one is shown only when asked for */
    struct chart chart;
    uint32_t columns_shown; /* on a screen, unless the table is asked for by name; 0 for all */
    bool has_labels;        /* its last column names the rows, and comes first for people */
    bool is_excerpt;        /* only the first rows were worked out, of an unknown number */
    bool has_own_headings;  /* the user named the columns, so they are shown as they are */
    name_list columns;
    ARRAY(struct cell) cells; /* row after row */
};

/* `columns` is a comma-separated list. */
struct table *table_create(const char *name, const char *columns);
void table_add_columns(struct table *table, const char *columns);

static inline uint32_t table_rows(const struct table *table)
{
    return table->cells.count / table->columns.count;
}

static inline const struct cell *table_row(const struct table *table, size_t row)
{
    return &table->cells.at[row * table->columns.count];
}

/* The table must have that column. */
const struct cell *cell_named(const struct table *table, size_t row, const char *column);

/* NAN unless the cell is a number. A duration is in microseconds, as it is shown. */
double cell_number(const struct cell *cell);

/* Largest first, and otherwise as they were. */
void sort_rows(struct table *table, const char *column);

/* Into the current scope, with its texts. */
struct table *copy_table(const struct table *table, struct interner *texts);

/* Each appends one cell. A text must last as long as the table. A NULL text, and a real that is not
 * finite, are N/A. */
void add_none(struct table *table);
void add_text(struct table *table, const char *text);
void add_if_given(struct table *table, const char *text); /* N/A if it is NULL or empty */
void add_known(struct table *table, int64_t value);       /* N/A if it is negative */
void add_integer(struct table *table, int64_t value);
void add_real(struct table *table, double value, unsigned decimals);
void add_instant(struct table *table, instant time);
void add_duration(struct table *table, int64_t nanoseconds);
/* Ends the row that has been begun with N/A. */
void fill_row(struct table *table);
