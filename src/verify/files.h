/* The exported files that lie in and beside a capture. */
#pragma once

#include "verify/rows.h"

struct exported_output {
    const char *kind;   /* the name without slice and stamp, as "op_summary.csv" */
    const char *folder; /* relative, and made of the vendor's names alone */
    const char *stamp;  /* or "" */
    name_list slices;   /* paths */
    uint32_t slice;     /* the number of its last one */
    uint32_t age;       /* how many later exports of its kind the folder has */
    uint32_t move;      /* which folder of those that were set aside, from 1; or 0 */
    int32_t device;     /* of a folder in the older layout, or ON_HOST */
    bool is_of_run, is_analysis, is_older_layout;
    bool is_ours; /* by the manifest beside it */
    /* NULL for a file that is no table and no timeline. */
    void (*read)(struct dataset *set, const name_list *slices, int32_t device);
};

typedef ARRAY(struct exported_output) output_list;

/* Timelines and op_summary come first. `run` is the framework's folder. Either may be NULL. */
output_list list_outputs(const char *capture, const char *run, name_list *problems);
