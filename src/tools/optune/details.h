/* What the parts of the details view share while its blocks are read. */
#pragma once

#include "tools/optune/spread.h"

struct operator_details {
    struct tuned_operator *op;
    struct spreads balance; /* by core type and measure */
    struct spreads load;    /* percentages, by core and unit */
    struct spreads pipes;   /* those of `load` that decide the bottleneck, by unit alone */
    struct spreads routes, advice;
    struct map overlong_blocks; /* longer than the whole operator, which cannot be */
    struct core_figure longest_overlong;
};

/* `advice` is a list of sentences, or one text with a sentence a line. */
void add_advice(struct operator_details *details, const struct node *advice);
/* The same, as the taker of a root. */
void take_advice(void *details, const struct node *root);
void add_load(struct operator_details *details, double block, const char *core, const char *unit,
              double percent);
/* "Vector Core1" and "aiv1" become "vector1". */
const char *core_name(struct tuned_operator *op, const char *text);

/* Blocks 8 and 9. */
void read_memory(struct operator_details *details);
/* Block 13. It needs the load. */
void read_roofline(struct operator_details *details);

/* Its duration is wrong, and so is each rate that was divided by it. */
bool is_overlong(const struct operator_details *details, double block);
/* The durations in block 5, and block 12. */
void add_block_durations(struct operator_details *details, const struct node *basic_info);
void read_imbalance(struct operator_details *details);
