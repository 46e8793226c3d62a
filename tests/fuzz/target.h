/* A target takes the files of one input through the same steps as a command. */
#pragma once

#include "base/diagnostics.h"
#include "base/intern.h"
#include "io/files.h"
#include "model/answer.h"

struct trial {
    const char *in, *out; /* folders */
    uint8_t options;
};

typedef void fuzz_target(const struct trial *trial);

fuzz_target fuzz_capture, fuzz_ftrace, fuzz_operator, fuzz_import, fuzz_exported, fuzz_archive;

/* Both abort on a fault. */
fuzz_target *target_named(const char *name);
void run_trial(fuzz_target *target, struct bytes input);

void require(bool holds, const char *promise);
void require_json(struct buffer *text);
/* Formats every table, as JSON and as CSV. */
void render_answer(const struct answer *answer);
