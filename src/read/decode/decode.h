/* Bytes to records. */
#pragma once

#include "model/profile.h"
#include "read/capture/run.h"

/* Reads every data file, one kind a thread. The result does not depend on the threads. */
void decode_capture(struct capture *capture, struct setup *setup, struct texts *texts,
                    struct records *records, diagnostic_list *diagnostics);

/* From a run's FRAMEWORK/ to its operators, queue, Python calls and memory events. */
void decode_framework(const struct run *run, struct profile *profile);
