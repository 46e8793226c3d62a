/* Exports captures: for `export` and for msprof's own flags. */
#pragma once

#include "export/export.h"
#include "pipeline/inputs.h"

struct export_job {
    const char *out_dir;              /* or NULL */
    struct export_options export;     /* skipped if it asks for neither text nor a database, */
    struct analysis_options analysis; /* as is this */
    bool as_msprof;                   /* the frameworks write their own folder */
    bool is_drop_in;                  /* run under the name msprof, as the frameworks do */
    bool lists_models;                /* msprof's --query */
    bool is_quiet;                    /* no line of status for each capture */
    void (*print)(struct buffer *text);
};

void run_export_job(struct inputs *inputs, const struct export_job *job);

/* What --only takes, as "timeline|op_summary|...". */
const char *text_kind_choices(void);

/* msprof's --reports: the layers that the file switches off or leaves out. NULL, or what is wrong.
 */
const char *read_hidden_layers(const char *path, name_list *hidden);
