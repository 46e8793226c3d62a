/* The options that choose part of the input: a window of each capture, and a shard of a job. */
#pragma once

#include "cli/options.h"

// clang-format off
#define ENCODING_OPTION \
    {"--encoding=NAME", "of CSVs that are not UTF-8, as in GBK or UTF-16", .take = option_encoding}
#define WINDOW_OPTIONS \
    {"--step=N[-M]", "only this step, or these", .take = option_steps}, \
    {"--time=FROM-TO", "only this time from the capture's start, as in 1.5s-1800ms", .take = option_time}, \
    {"--range=MARK", "only the ranges or framework operators of this name", .take = option_range}, \
    ENCODING_OPTION
#define SHARD_OPTION \
    {"--shard=I/N", "take share I (from 0) of N; auto asks Slurm or MPI", .take = option_shard}
// clang-format on

/* Each into the inputs. */
bool option_steps(struct invocation *call, const char *text);
bool option_time(struct invocation *call, const char *text);
bool option_range(struct invocation *call, const char *text);
bool option_shard(struct invocation *call, const char *text);
bool option_encoding(struct invocation *call, const char *name);
