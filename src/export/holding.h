/* How much an output holds, whichever tool formatted it. */
#pragma once

#include <stdint.h>

/* The known cells of a CSV, the slices and flows of a timeline, the members of other JSON, or the
 * rows of a database. Labels and levels are left out, since tools repeat them as they like. `name`
 * tells which the file at `path` is, and it may be compressed. 0 if it cannot be read. */
uint64_t count_values(const char *path, const char *name);
