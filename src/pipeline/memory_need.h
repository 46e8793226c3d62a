/* Says beforehand whether a raw capture fits into memory, and what to do if it does not. */
#pragma once

#include "read/capture/capture.h"

/* To load and export that share of its work. `run` is the framework's folder, or NULL. */
uint64_t bytes_needed(const struct capture *capture, const struct setup *setup, const char *run,
                      double share);
/* How long the capture's first stretch is that fits, with room to spare; 0 if none does. */
int64_t nanoseconds_that_fit(const struct capture *capture, const struct setup *setup,
                             const char *run, uint64_t memory_bytes);
