/* manifest.json: what was written, from what, and what was wrong. */
#pragma once

#include "export/duties.h"
#include "export/origin.h"

struct listed_file {
    const char *name, *kind;
    uint64_t rows;
    struct fingerprint print;
    bool has_print;  /* the first release wrote none */
    bool is_earlier; /* an earlier export wrote it */
    struct origin origin;
};

typedef ARRAY(struct listed_file) listed_files;

/* What a manifest says of the export that wrote it. */
struct earlier_export {
    bool is_ours;
    listed_files files;
    struct raw_states raw;
    int64_t rank;
    double start_us, duration_us;
};

void put_manifest(struct buffer *out, const struct delivery *delivery,
                  const struct profile *profile, const listed_files *files);
/* It has no files if there is no manifest, or none that we can read. */
struct earlier_export read_manifest(const char *path, const char *folder);
