/* Bytes to records. */
#pragma once

#include "model/profile.h"
#include "read/capture/run.h"
#include "read/decode/pieces.h"

/* Work that needs only the host's records, and may add to the profile's diagnostics. */
struct work_beside {
    void (*run)(void *context);
    void *context;
};

#define NOTHING_BESIDE ((struct work_beside){0})

/* Reads the data files, one kind a thread; with a `choice`, only some pieces of the large ones. The
 * result does not depend on the threads. It uses the profile's setup, texts and diagnostics, and
 * returns what all decoders were given, with the sums of what they counted. */
struct decoding decode_capture(struct capture *capture, struct profile *profile,
                               struct records *records, struct piece_choice *choice,
                               struct work_beside beside);
/* Only the large files, with the dictionaries that decode_capture has read. */
struct decoding decode_piece(const struct capture *capture, const struct decoding *outline,
                             struct profile *profile, struct records *records,
                             struct piece_choice *choice);

/* From a run's FRAMEWORK/ to its operators, queue, Python calls and memory events. */
void decode_framework(const struct run *run, struct profile *profile);
