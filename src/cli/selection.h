/* The options that choose part of the input: a window of each capture, and a shard of a job. */
#pragma once

#include "cli/options.h"

struct selection {
    const char *step, *time, *range, *shard, *encoding; /* as given */
};

// clang-format off
#define ENCODING_OPTION(given) \
    {"encoding", 0, "NAME", "of CSVs that are not UTF-8, as in GBK or UTF-16", given}
#define WINDOW_OPTIONS(selection) \
    {"step", 0, "N[-M]", "only this step, or these", &(selection)->step}, \
    {"time", 0, "FROM-TO", "only this time from the capture's start, as in 1.5s-1800ms", &(selection)->time}, \
    {"range", 0, "MARK", "only the ranges or framework operators of this name", &(selection)->range}, \
    ENCODING_OPTION(&(selection)->encoding)
#define SHARD_OPTION(selection) \
    {"shard", 0, "I/N", "take share I (from 0) of N; auto asks Slurm or MPI", &(selection)->shard}
// clang-format on

/* Both into the inputs. */
bool option_encoding(struct invocation *call, const char *name);
bool option_selection(struct invocation *call, const struct selection *selection);
