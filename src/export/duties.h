/* What one export is in charge of, in one folder. */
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
    bool takes_copies;   /* of metadata: the root holds no raw data */
    ARRAY(struct duty) duties;
};
