/* Brings a summary into line with the exported files that it was made from. */
#pragma once

#include "model/profile.h"
#include "model/summary.h"

/* Names the source, puts in the figures that the files state, and makes unknown what they cannot
 * tell. */
void apply_provenance(struct summary *summary, const struct profile *profile,
                      const struct device *device);

/* The files' names, between commas; NULL for a raw capture. */
const char *list_source_files(const struct provenance *provenance);
