/* From a run's FRAMEWORK/ to its operators, queue, Python calls and memory events. */
#pragma once

#include "capture/run.h"
#include "model/profile.h"

void decode_framework(const struct run *run, struct profile *profile);
