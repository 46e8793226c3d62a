/* The source view's figures for each line and instruction, before they meet the source text. */
#pragma once

#include "tools/optune/operator.h"

/* In the order of the tables' columns. Rows are ranked by the first that the file has. */
enum measure {
    MEASURE_CYCLES,
    MEASURE_SAMPLES,
    MEASURE_TIME,
    MEASURE_EXECUTED,
    RANKING_MEASURES,
    MEASURE_STALL_CYCLES = RANKING_MEASURES,
    MEASURE_BYTES,
    SUMMED_MEASURES,
    MEASURE_L2_HITS = SUMMED_MEASURES,
    MEASURE_REGISTERS,
    LINE_MEASURES,
    MEASURE_VECTOR_USE = LINE_MEASURES,
    MEASURE_READ_CONFLICTS,
    MEASURE_WRITE_CONFLICTS,
    MEASURE_COUNT
};

/* Over all cores; NAN for a measure that the file lacks. */
struct cost {
    double of[MEASURE_COUNT];
};

struct hot_spot {
    struct cost cost;
    const char *file;
    uint32_t line;
    const char *name;           /* of an instruction or a function */
    const char *address, *pipe; /* of an instruction */
    const char *text;           /* of the line */
};

typedef ARRAY(struct hot_spot) hot_spot_list;

/* Both lists are ranked and hold at most MOST_ROWS. A line counts its inlined callees. */
struct costs {
    hot_spot_list lines, instructions;
    struct cost total; /* of all instructions */
};

struct kernel_timeline;

/* From blocks 3 and 4, or else from the call stacks of the timeline, which may be NULL. */
struct costs read_costs(struct tuned_operator *op, const struct kernel_timeline *timeline);

struct cost no_cost(void);
void add_cost(struct cost *sum, const struct cost *more);
void rank_hot_spots(hot_spot_list *spots);
