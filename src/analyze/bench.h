/* Benchmarks side by side: each against its baseline, as a table and a pivot. */
#pragma once

#include "analyze/label_fields.h"
#include "analyze/timed_calls.h"
#include "model/answer.h"

struct bench_row {
    const char *label, *path;
    const char *chip; /* NULL if not known */
    int level;        /* 0, 1 for any above, or -1 if not known */
    struct timed_calls calls;
    const char *why_no_calls; /* or NULL */
    /* The rest is filled by compare_benchmarks. */
    struct label_fields fields;
    const char *like; /* what it shares with the rows that it is compared with */
    const struct bench_row *baseline;
    struct ratio ratio;
};

typedef ARRAY(struct bench_row) bench_row_list;

struct bench_rules {
    struct label_template template;
    const char *baseline; /* a label, or FIELD=VALUE; NULL for the fastest */
    double limit_percent; /* NAN for no gate */
    bool detects_warmup;
};

struct bench {
    struct answer answer;
    name_list warnings;        /* the first of them also end the verdict */
    uint32_t judged, unjudged; /* by the gate */
};

/* NULL, or why no field can have that name. */
const char *check_field_name(const char *name);

/* Returns NULL, or why the baseline names nothing. */
const char *compare_benchmarks(bench_row_list *rows, const struct bench_rules *rules,
                               struct bench *bench);
