/* A capture is known by what it holds, not by its name. */
#pragma once

#include "base/diagnostics.h"
#include "io/files.h"

/* The number in "device_N"; false for any other name. */
bool parse_device_folder(const char *name, uint32_t *id);
/* Whether `name` is the host's or a device's folder of the capture at `path`. */
bool is_capture_part(const char *path, const char *name);

struct found_capture {
    const char *path;
    const char
        *relative; /* to the path that was searched, or else its name; never the same twice */
    const char
        *run; /* the framework's folder that holds it, or NULL; `path` if that holds no capture */
    const char *run_relative;            /* NULL if several captures share the run */
    const struct exported_run *exported; /* in place of raw data, or NULL */
};

typedef ARRAY(struct found_capture) capture_list;

/* Appends the captures at or below each path, in name order, each once however it is linked.
 * A path without one is an error if they are required; a folder that cannot be searched is a
 * warning. */
void find_captures(const name_list *paths, bool are_required, capture_list *found,
                   diagnostic_list *diagnostics);
