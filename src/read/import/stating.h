/* Adds the figures that the frameworks' files state, whichever format holds them. */
#pragma once

#include "read/import/builder.h"

/* "13" or "step13"; -1 for anything else. */
int64_t parse_step(const char *text);

/* NULL, or why the row is left out. */
const char *state_step(struct builder *builder, struct device *device, struct stated_step step);

/* The collectives and links of one file. They are those of the first device that communicates. */
struct exchange_reading {
    struct builder *builder;
    struct device *device;
    struct map collective_of_name;
    uint64_t matched, unmatched;
};

struct exchange_row {
    const char *name, *group;
    int64_t step;
    double start_us, elapsed_ms, wait_ms; /* any may be NAN */
};

struct exchange_reading begin_exchanges(struct builder *builder);
/* Completes the profile's collective of that name, or adds one if no file has listed them. */
void state_collective(struct exchange_reading *reading, struct exchange_row row);
/* Rows that only repeat others, such as allreduce-top1, are left out. */
void state_link(struct exchange_reading *reading, const char *name, struct stated_link link);
/* NULL, or how the file disagrees with the others. */
const char *end_exchanges(struct exchange_reading *reading);

/* Once all files are read: drops step times that cannot be those of the kernels, with a warning. */
void check_stated_steps(struct builder *builder, const char *file);
