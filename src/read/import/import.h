/* Reads the JSON of `summary` into the ranks that `diff` and `cluster` compare. */
#pragma once

#include "model/job.h"

/* `path` stands for each rank's own. Returns NULL, or what is wrong. */
const char *parse_summary(const char *json, const char *path, enum rank_source source,
                          struct job *job);
