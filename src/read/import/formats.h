/* The exported files that can be read. A format is one reader, and one name in EACH_FORMAT. */
#pragma once

#include "read/import/sheet.h"

struct exported_format {
    const char *name;     /* the "source" of answers */
    const char *patterns; /* of its usual file names, without .gz, as for a shell; between blanks */
    unsigned parts;       /* it is read if it may hold a part that is still lacking */
    bool is_companion;    /* it only completes a run, and is never one by itself */
    bool stands_alone;    /* it is never part of a run with other files */
    /* Of a CSV: a file with its headings is of this format, unless `recognizes` denies it. */
    const struct sheet_layout *sheet;
    /* For files of other names. May be NULL. */
    bool (*recognizes)(const struct file_head *head);
    /* Called for each slice in order. Returns NULL or what is wrong; what it has added stays.
     * NULL if the sheet's layout says it all. */
    const char *(*read)(struct builder *builder, const char *path);
};

/* The richest first. */
// clang-format off
#define EACH_FORMAT(X) \
    X(FRAMEWORK_DATABASE_FORMAT) \
    X(DATABASE_FORMAT) \
    X(TRACE_VIEW_FORMAT) \
    X(TIMELINE_FORMAT) \
    X(KERNEL_DETAILS_FORMAT) \
    X(OP_SUMMARY_FORMAT) \
    X(ANALYSIS_DATABASE_FORMAT) \
    X(STEP_TIMES_FORMAT) \
    X(CLUSTER_STEP_TIMES_FORMAT) \
    X(MATRIX_FORMAT) \
    X(COMMUNICATION_FORMAT) \
    X(API_TOTALS_FORMAT) \
    X(OPERATOR_TOTALS_FORMAT) \
    X(MEMORY_BLOCKS_FORMAT) \
    X(MEMORY_RECORDS_FORMAT) \
    X(SAVED_SUMMARY_FORMAT)
// clang-format on

#define DECLARE_FORMAT(name) extern const struct exported_format name;
EACH_FORMAT(DECLARE_FORMAT)

#define NUMBER_FORMAT(name) name##_PLACE,
enum { EACH_FORMAT(NUMBER_FORMAT) EXPORTED_FORMATS };

extern const struct exported_format *const EXPORTED_FORMAT[EXPORTED_FORMATS];

/* Both give a place in that table, or NO_INDEX. */
uint32_t format_by_name(const char *name);
/* `seems` is then set to what else the file seems to be, or why it cannot be read, or to NULL. */
uint32_t format_by_content(const char *path, const char *encoding, const char **seems);
