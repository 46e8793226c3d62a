/* Decides what becomes of the files that are already in a folder of outputs. An export never
 * destroys what it cannot make again: such files stay where the new ones would hold less, and are
 * set aside otherwise. */
#pragma once

#include "export/manifest.h"

/* Names are below the staging's root. */
struct succession {
    listed_files files; /* for the new manifest */
    name_list staying;  /* the staged files of their kinds have been withdrawn */
    name_list set_aside, superseded;
};

struct succession plan_succession(struct delivery *delivery, const struct profile *profile,
                                  const char *manifest);
