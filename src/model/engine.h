/* What follows from the graph engine's records. */
#pragma once

#include "model/records.h"

/* Sorts its memory events, and finds the blocks that they allocate and release. */
void pair_allocations(struct engine_records *engine);
