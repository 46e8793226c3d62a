/* Finds exported files, and tells which belong to one run. */
#pragma once

#include "read/import/formats.h"

/* Where `export` puts what it makes of exported files, so that it replaces none of them. */
#define REEXPORT_FOLDER "reexported"

/* What one process left of one profiling session. */
struct exported_run {
    const char *path;     /* its folder; or its file, if that was named or shares the folder */
    const char *folder;   /* where its metadata may be */
    const char *relative; /* to the path that was searched, or else its name */
    uint32_t argument;    /* which of the paths led to it */
    name_list files[EXPORTED_FORMATS]; /* by format; slices are in order */
    name_list superseded;              /* left by an earlier export */
    name_list parts;                   /* its folder, and the capture's within it; resolved */
    const char *encoding;
    bool has_metadata;
};

typedef ARRAY(struct exported_run) exported_run_list;

struct path_finding {
    bool has_run;
    const char *seems; /* what a file there that is none of ours seems to be, or NULL */
};

/* The runs at or below the paths, in name order. Fills in a finding for each path. */
exported_run_list find_exported_runs(const name_list *paths, const char *encoding,
                                     struct path_finding *findings);

/* Start from a profile with nothing but its texts. The pipeline links the result. False if nothing
 * could be read; the diagnostics then say why. */
bool import_run(struct profile *profile, const struct exported_run *run);
uint64_t exported_bytes(const struct exported_run *run);
