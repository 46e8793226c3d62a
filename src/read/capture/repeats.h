/* Slices that are there twice, under two numbers. */
#pragma once

#include "read/capture/capture.h"

/* Leaves out each later copy, with one warning for the stream. */
void drop_repeated_slices(const struct folder *folder, struct data_stream *stream,
                          diagnostic_list *diagnostics);
