/* A rank's place in its job, from the metadata that the frameworks leave in its folder. */
#pragma once

#include "model/setup.h"

struct stated_placement {
    bool is_stated; /* the folder has such a file */
    int64_t rank, stages;
    struct placement placement;
};

struct stated_placement read_stated_placement(const char *folder);
/* Fills in what is not yet known. */
void apply_placement(const struct stated_placement *stated, int64_t *rank,
                     struct placement *placement);
/* Both at once. */
void read_placement(const char *folder, int64_t *rank, struct placement *placement);
