/* Finds the files of `msprof op`, and groups those that describe one operator. */
#pragma once

#include "base/diagnostics.h"
#include "io/files.h"

/* The simulator writes one timeline three times: in the .bin, as trace.json beside it, and split
 * into coreN.xxxcoreM/trace.json. Any of them may be absent. */
struct operator_files {
    const char *path;     /* the .bin, else the trace, else the folder above the cores */
    const char *relative; /* where its outputs go, below the output folder */
    const char *bin, *trace;
    name_list core_traces;
};

typedef ARRAY(struct operator_files) operator_files_list;

/* In the order of their paths. Stops once it has `enough`, and adds an error if it finds none. */
operator_files_list find_operator_files(const char *path, uint32_t enough,
                                        diagnostic_list *diagnostics);

/* Whether the path is a .bin, JSON with "profilingType":"op", or a folder above such a file. Reads
 * only the ends of files, and stops at the first that it finds. */
bool is_tuning_input(const char *path);

/* The name of the folder that holds the file if it is like core0.veccore1, else NULL. */
const char *core_of_trace(const char *path);
/* KERNEL, of a path like OPPROF_x/KERNEL/0/simulator, else NULL. */
const char *kernel_of_path(const char *path);
