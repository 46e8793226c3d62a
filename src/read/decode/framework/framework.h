/* From a run's FRAMEWORK/ to its operators, queue, Python calls and memory events. */
#pragma once

#include "model/profile.h"
#include "read/capture/run.h"

void decode_framework(const struct run *run, struct profile *profile);
