/* Pairs the rows of one table or layer, whatever their order, and says how they differ. */
#pragma once

#include "verify/known.h"

/* By how much one export's clocks stand from ours. The first output that shows a clock decides. */
struct clock_shifts {
    struct map by_device;
    ARRAY(int64_t) nanoseconds;
};

struct part_side {
    const struct dataset *set;
    const struct data_row *rows;
    uint32_t count;
};

struct known_count {
    const char *cause;
    uint64_t rows;
};

struct unknown_difference {
    const struct data_row *theirs, *ours; /* one may be NULL */
    uint32_t column;                      /* the first that differs, if there are both */
};

struct part_outcome {
    const char *obstacle; /* why it could not be compared, or NULL */
    bool is_excerpt;      /* rows of ours lie outside theirs, as the setting allows */
    uint64_t agreeing, known, unknown;
    ARRAY(struct known_count) causes;
    ARRAY(struct unknown_difference) first_unknown;
    name_list their_columns; /* those that we lack */
};

struct part_setting {
    const char *output; /* "KIND" or "KIND:PART" */
    struct clock_shifts *shifts;
    const struct capture_facts *facts;
    bool is_excerpt; /* theirs may lack rows before and after its own */
};

struct part_outcome match_part(struct part_setting setting, struct part_side theirs,
                               struct part_side ours);
