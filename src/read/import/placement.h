/* A rank's place in its job, from the metadata that the frameworks leave in its folder. */
#pragma once

#include "model/setup.h"

/* Fills in what is not yet known. */
void read_placement(const char *folder, int64_t *rank, struct placement *placement);
