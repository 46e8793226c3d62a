/* Reads a command's options from a table, which also gives its --help. */
#pragma once

#include "cli/command.h"

struct option_spec {
    const char *usage; /* as --help shows it: "--gzip", "--top=N" or "-o, --out-dir=DIR" */
    const char *help;
    const char **given; /* gets the value, or "" for a switch; may be NULL, as may all the rest */
    bool *is_given;
    double *real;    /* not negative */
    uint64_t *whole; /* from `least` to `most` */
    uint64_t least, most;
    unsigned *choice; /* the place among `choices`, which is like "text|db|all" */
    const char *choices;
    bool (*take)(struct invocation *call, const char *text); /* also NULL, if it is not given */
};

#define ANY_NUMBER UINT32_MAX

/* The table ends with a NULL usage. False also after --help and --version. */
bool parse_options(struct invocation *call, const struct option_spec *options,
                   uint32_t least_operands, uint32_t most_operands);
bool usage_error(struct invocation *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool need_operands(struct invocation *call, uint32_t least, uint32_t most);

enum exit_code exit_code_of(const struct inputs *inputs);

/* Leaves `value` alone if `text` is NULL. */
bool option_choice(struct invocation *call, const char *name, const char *text, const char *choices,
                   unsigned *value);
bool option_jobs(struct invocation *call, const char *text);
bool option_quiet(struct invocation *call, const char *text);

/* For callers that pass on only the environment, as the frameworks do. */
bool environment_wants_block_dim(void);

// clang-format off
#define JOBS_OPTION \
    {"-j, --jobs=N", "use N threads (default: the cores that the process may use)", .take = option_jobs}
#define QUIET_OPTION {"-q, --quiet", "print no notes, progress or status lines", .take = option_quiet}
#define THRESHOLD_OPTION(percent) \
    {"--speed-threshold=PERCENT", "the least difference from the peers that counts (default 5)", .real = (percent)}
#define BLOCK_DIM_OPTION(flag) \
    {"--block-dim", "name the Block Num columns Block Dim, as older CANN does", .is_given = (flag)}
#define PEAK_OPTIONS(request) \
    {"--peak-tflops=N", "the chip's peak for 16-bit matrices (default: from the capture)", .real = &(request)->peak_tflops}, \
    {"--peak-bandwidth=N", "the peak of its memory, in GB/s (default: by the chip)", .real = &(request)->peak_gb_per_s}
// clang-format on
