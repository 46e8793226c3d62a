/* Bytes to records. */
#pragma once

#include "model/profile.h"
#include "read/capture/run.h"
#include "read/decode/pieces.h"

/* Reads the data files, one kind a thread; with a `choice`, only some pieces of the large ones. The
 * result does not depend on the threads. It uses the profile's setup, texts and diagnostics, and
 * returns what all decoders were given, with the sums of what they counted. */
struct decoding decode_capture(struct capture *capture, struct profile *profile,
                               struct records *records, struct piece_choice *choice);
/* Only the large files, with the dictionaries that decode_capture has read. */
struct decoding decode_piece(const struct capture *capture, const struct decoding *outline,
                             struct profile *profile, struct records *records,
                             struct piece_choice *choice);

/* From a run's FRAMEWORK/ to its operators, queue, Python calls and memory events. */
void decode_framework(const struct run *run, struct profile *profile);
