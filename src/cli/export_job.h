/* Exports captures, with a line of status for each: for `export` and for msprof's own flags. */
#pragma once

#include "cli/captures.h"
#include "export/export.h"

struct export_job {
    capture_list captures;
    const char *out_dir;              /* or NULL */
    struct export_options export;     /* skipped if it asks for neither text nor a database, */
    struct analysis_options analysis; /* as is this */
};

void run_export_job(const struct export_job *job, struct tally *tally);
