/* What `diff` needs of the files of `msprof op`. */
#pragma once

#include "tools/optune/tuning.h"

struct operator_duration {
    const char *name, *path;
    const char *soc;    /* NULL if not known */
    double duration_us; /* NAN if not known */
};

typedef ARRAY(struct operator_duration) operator_duration_list;

/* Whether the path is a .bin, JSON with "profilingType":"op", or a folder above such a file. Reads
 * only the ends of files, and stops at the first that it finds. */
bool is_tuning_input(const char *path);

/* In the order of their paths; a name may repeat. The diagnostics' files are whole paths, and each
 * error is one input that gave nothing. */
operator_duration_list read_operator_durations(const char *path, diagnostic_list *diagnostics);
