/* Compares the vendor's export of one capture with ours. */
#pragma once

#include "model/profile.h"
#include "verify/findings.h"

struct verified_capture {
    const char *label; /* for the tables */
    const char *path, *run;
    const char *scratch; /* where our export goes; the caller removes it */
};

void verify_capture(struct verification *result, struct profile *profile,
                    const struct verified_capture *capture);
