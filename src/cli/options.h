/* Reads a command's options from a table, which also gives its --help. */
#pragma once

#include "cli/command.h"
#include "pipeline/inputs.h"

struct option_spec {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* what its value is called; NULL for a switch */
    const char *help;
    const char **given; /* gets the value, or "" for a switch */
};

/* The functions that return false have printed why, and have set this. */
struct invocation {
    const struct command *command;
    struct inputs inputs; /* its paths are the operands */
    enum exit_code exit_code;
};

/* The table ends with a NULL name. False also after --help and --version. */
bool parse_options(struct invocation *call, int argc, char **argv,
                   const struct option_spec *options);
bool usage_error(struct invocation *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool need_operands(struct invocation *call, uint32_t least, uint32_t most);

enum exit_code exit_code_of(const struct inputs *inputs);

/* Each leaves `value` alone if `text` is NULL. */
bool option_unsigned(struct invocation *call, const char *name, const char *text, uint64_t least,
                     uint64_t most, uint64_t *value);
bool option_real(struct invocation *call, const char *name, const char *text, double *value);
/* `choices` is like "text|db|all"; the value is the place in it. */
bool option_choice(struct invocation *call, const char *name, const char *text, const char *choices,
                   unsigned *value);
/* Sets the scope's threads. */
bool option_jobs(struct invocation *call, const char *text);

/* By that option, or by the environment, which is all that a framework passes on. */
bool wants_block_dim(const char *given);

// clang-format off
#define JOBS_OPTION(given) \
    {"jobs", 'j', "N", "use N threads (default: the cores that the process may use)", given}
#define THRESHOLD_OPTION(given) \
    {"speed-threshold", 0, "PERCENT", "the least difference from the peers that counts (default 5)", given}
#define BLOCK_DIM_OPTION(given) \
    {"block-dim", 0, NULL, "name the Block Num columns Block Dim, as older CANN does", given}
#define QUIET_OPTION(given) \
    {"quiet", 'q', NULL, "print no notes, progress or status lines", given}
// clang-format on
