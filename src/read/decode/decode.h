/* Bytes to records. */
#pragma once

#include "io/files.h"
#include "model/records.h"
#include "read/capture/capture.h"

/* Reads every data file, one kind a thread. The result does not depend on the threads. */
void decode_capture(struct capture *capture, struct setup *setup, struct texts *texts,
                    struct records *records, diagnostic_list *diagnostics);
