/* The tables that SQL sees. --schema, the manual and SQLite all get them from here. */
#pragma once

#include "base/table.h"
#include "model/contents.h"

enum relation_id {
    TABLE_CAPTURES,
    TABLE_KERNELS,
    TABLE_TASKS,
    TABLE_CALLS,
    TABLE_OPERATORS,
    TABLE_COLLECTIVES,
    TABLE_STEPS,
    TABLE_GAPS,
    TABLE_MARKS,
    TABLE_COUNTERS,
    TABLE_MEMORY,
    RELATIONS
};

enum field_type { FIELD_INTEGER, FIELD_REAL, FIELD_TEXT };

/* NULL, in a member of `struct facts` that is an integer. In the others it is NAN or NULL. */
#define NO_VALUE INT64_MIN

/* One row of any table on its way into the store. A table reads only the members it names. */
struct facts {
    int64_t id, capture, rank, device, step, stream, thread, start_ns, end_ns;
    int64_t step_id, call_id, operator_id, collective_id, parent_id, task_id;
    int64_t task, blocks, ranks, elements, is_fused;
    int64_t size_bytes, allocated_bytes, reserved_bytes;
    double duration_us, delay_us, value;
    const char *name, *type, *type_from, *core, *kind, *group, *algorithm, *unit, *module, *line;
    const char *inputs[TENSOR_PARTS], *outputs[TENSOR_PARTS];
    const struct table *figures; /* of a summary */
    uint32_t figure_row;
    double metrics[MOST_METRICS];
};

struct sql_field {
    const char *name, *meaning;
    size_t offset;      /* in struct facts, unless it is a figure */
    const char *figure; /* its column in the row's `figures` */
    enum field_type type;
    unsigned needs; /* of enum content_flag; without them it is NULL, and a note says why */
};

struct relation {
    const char *name, *meaning;
    const struct sql_field *fields;
    uint32_t field_count;
    unsigned needs;        /* without them it is empty */
    const char *otherwise; /* why else it may be */
};

extern const struct relation SCHEMA[RELATIONS];

/* The columns of `kernels` that follow its fields depend on what was profiled. */
#define METRIC_MEANING "A metric of the cube (aic) or vector (aiv) cores"
/* NULL for a metric that means nothing on that kind of core. */
const char *metric_field_name(const struct metric_plan *plan, const struct metric_column *column);
bool may_name_metric(const char *name);

const char *field_type_name(enum field_type type);
