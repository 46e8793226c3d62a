/* Differences between the vendor's exports and ours whose cause is known. */
#pragma once

#include "verify/rows.h"

/* A row of one side, among those that have the same names and ids. */
struct row_view {
    const struct dataset *set;
    const struct data_row *row;      /* NULL if this side has none */
    const struct data_row *previous; /* in time, or NULL */
    const struct datum *datum;       /* in the column that differs, or NULL */
    bool is_last, has_matched_kin;
};

/* What the raw data says of rows that only the vendor writes. */
struct capture_facts {
    double length_us;
    struct map tasks; /* by length_key */
};

static inline uint64_t length_key(uint32_t stream, uint32_t task, int64_t nanoseconds)
{
    return pair_key(stream << 16 ^ task, (uint32_t)nanoseconds);
}

struct discrepancy {
    struct row_view theirs, ours;
    const struct capture_facts *facts;
    int64_t shift; /* of their clock */
};

enum known_scope { IN_A_VALUE, ONLY_THEIRS, ONLY_OURS };

struct known_difference {
    const char *outputs; /* globs over "KIND" and "KIND:PART" */
    enum known_scope scope;
    const char *columns;                           /* globs over their keys, for IN_A_VALUE */
    bool (*applies)(const struct discrepancy *at); /* NULL if the values cannot be checked */
    int64_t reach;                                 /* how far apart the rows' times may be */
    const char *cause;
};

/* A NULL cause ends them. */
extern const struct known_difference KNOWN_DIFFERENCES[];

/* Whether two values are the same but for rounding. Either may be NULL. */
bool same_datum(const struct datum *theirs, const struct datum *ours, int64_t shift);
