/* One folder of outputs with its manifest.json, succeeding what was there before. */
#pragma once

#include "io/files.h"
#include "io/staging.h"
#include "model/profile.h"

enum { MANIFEST_VERSION = 1 };

/* A kind of output that this run is in charge of. */
struct duty {
    const char *kind;
    const char *if_absent; /* why there would be no file */
};

struct delivery {
    struct staging staging;
    const char *folder;  /* below the staging's root */
    const char *options; /* any text that differs when they give other bytes */
    ARRAY(struct duty) duties;
};

/* Whatever it returns, delivery_close must follow. */
bool delivery_open(struct delivery *delivery, const char *root, const char *folder,
                   const char *options);
/* Gives the files their names unless one failed, and returns how many there are. Problems go to
 * the profile's diagnostics. */
uint32_t delivery_close(struct delivery *delivery, struct profile *profile);
