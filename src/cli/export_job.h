/* Exports captures, with a line of status for each: for `export` and for msprof's own flags. */
#pragma once

#include "cli/captures.h"
#include "export/export.h"

struct export_job {
    capture_list captures;
    bool is_single; /* the paths hold one capture, whatever the shard */
    struct window_request window;
    const char *out_dir;              /* or NULL */
    struct export_options export;     /* skipped if it asks for neither text nor a database, */
    struct analysis_options analysis; /* as is this */
};

void run_export_job(const struct export_job *job, struct tally *tally);

#define BLOCK_DIM_OPTION(given)                                                                    \
    {                                                                                              \
        "block-dim", 0, NULL, "name the Block Num columns Block Dim, as older CANN does", given    \
    }

/* By that option, or by the environment, which is all that a framework passes on. */
bool wants_block_dim(const char *given);
