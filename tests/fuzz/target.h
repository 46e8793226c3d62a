/* A target takes the files of one input through one reader or writer. */
#pragma once

#include "base/diagnostics.h"
#include "bundle.h"
#include "io/files.h"
#include "model/answer.h"
#include "pipeline/inputs.h"

struct trial {
    const struct bundle *bundle;
    const char *in, *out; /* folders: the first holds the bundle's files */
    uint8_t options;
    bool is_deep; /* what was read goes on to the outputs and commands, which costs far more */
};

typedef void fuzz_target(const struct trial *trial);

fuzz_target fuzz_capture, fuzz_ftrace, fuzz_operator, fuzz_summary, fuzz_exported, fuzz_archive,
    fuzz_manifest, fuzz_sql, fuzz_writers, fuzz_pieces, fuzz_verify;

/* Both abort on a fault. */
fuzz_target *target_named(const char *name);
void run_trial(fuzz_target *target, struct bytes input, bool is_deep);

void require(bool holds, const char *promise);
void require_json(struct buffer *text);
/* Formats the answer and every table, as JSON and as CSV. It may be NULL. */
void render_answer(const struct answer *answer);

struct inputs inputs_at(const char *path, struct window_request window);
/* Runs every command that answers a question about `in`. */
void run_commands(const struct trial *trial, struct window_request window);
