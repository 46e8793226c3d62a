/* Where one device's time went. Its JSON is what users save, and what `diff` and `cluster` read. */
#pragma once

#include "base/table.h"

/* The format_version of a saved summary. */
enum { SUMMARY_VERSION = 1 };

/* Unless more are asked for. */
enum { GAPS_SAVED = 20 };

/* A table's name is its key in the JSON. The overview has one row, whose cells are members. */
enum summary_table {
    SUMMARY_OVERVIEW,
    SUMMARY_STEPS,
    SUMMARY_BY_NAME,
    SUMMARY_BY_TYPE,
    SUMMARY_BY_SHAPE,
    SUMMARY_APIS,
    SUMMARY_COLLECTIVES,
    SUMMARY_GAPS,
    SUMMARY_GROUPS,
    SUMMARY_ARRIVALS,
    SUMMARY_LINKS,
    SUMMARY_DIAGNOSTICS,
    SUMMARY_FRAMEWORK_OPS, /* from here on, see analyze/attribution/attribution.h */
    SUMMARY_MODULES,
    SUMMARY_MODULE_TYPES,
    SUMMARY_LINES,
    SUMMARY_RANGES,
    SUMMARY_SEQUENCES,
    SUMMARY_GAP_HISTOGRAM,
    SUMMARY_EFFICIENCY,
    SUMMARY_PEAK_SHARE,
    SUMMARY_MEMORY,
    SUMMARY_MEMORY_HOLDERS,
    SUMMARY_TABLE_NOTES,
    SUMMARY_TABLES
};

typedef uint32_t summary_table_set;

#define TABLE_BIT(which) ((summary_table_set)1 << (which))
#define EVERY_TABLE (TABLE_BIT(SUMMARY_TABLES) - 1)

struct summary {
    struct table *tables[SUMMARY_TABLES];
    summary_table_set to_offer; /* not worked out, though the input has what they need */
};

typedef ARRAY(struct summary) summary_list;

/* Into the current scope. */
struct summary copy_summary(const struct summary *summary);

static inline double figure_of(const struct summary *summary, const char *column)
{
    return cell_number(cell_named(summary->tables[SUMMARY_OVERVIEW], 0, column));
}
