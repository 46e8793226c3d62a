/* The commands. Each has a file, runs inside the program's scope, and returns an exit code. */
#pragma once

#include "pipeline/inputs.h"

enum exit_code {
    EXIT_COMPLETE = 0,
    EXIT_NOTHING = 1,
    EXIT_USAGE = 2,
    EXIT_PARTIAL = 3,
    EXIT_THRESHOLD = 4,
};

/* The functions that take one and return false have printed why, and have set the exit code. */
struct invocation {
    const struct command *command;
    int argc;
    char **argv;          /* the first is the command's name, or the program's */
    struct inputs inputs; /* its paths are the operands */
    enum exit_code exit_code;
    bool may_be_export; /* until the words are known to suit the command; see main.c */
};

struct command {
    const char *name;
    const char *operands;
    const char *purpose;
    enum exit_code (*run)(struct invocation *call);
};

extern const struct command EXPORT_COMMAND, INFO_COMMAND, SUMMARY_COMMAND, ADVISE_COMMAND,
    DIFF_COMMAND, BENCH_COMMAND, REPORT_COMMAND, CLUSTER_COMMAND, QUERY_COMMAND, HOST_COMMAND,
    OP_COMMAND, VERIFY_COMMAND, MSPROF_COMMAND;

/* Whether the word is a flag that only msprof has, for parsing or for collecting. */
bool is_msprof_flag(const char *word);
