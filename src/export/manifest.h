/* manifest.json: what was written, from what, and what was wrong. */
#pragma once

#include "export/delivery.h"

struct listed_file {
    const char *name, *kind;
    uint64_t rows;
};

typedef ARRAY(struct listed_file) listed_files;

void put_manifest(struct buffer *out, const struct delivery *delivery,
                  const struct profile *profile, const listed_files *files);
/* Empty if there is no manifest, or none that we can read. */
listed_files read_manifest_files(const char *path);
