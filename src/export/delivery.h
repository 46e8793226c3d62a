/* One folder of outputs with its manifest.json, succeeding what was there before. */
#pragma once

#include "export/duties.h"
#include "export/writer.h"

/* Whatever it returns, delivery_close must follow. */
bool delivery_open(struct delivery *delivery, const char *root, const char *folder,
                   const char *options);
/* Gives the files their names unless one failed, and returns how many there are. Problems go to
 * the profile's diagnostics. */
uint32_t delivery_close(struct delivery *delivery, struct profile *profile);
