/* A run is the folder that a framework's profiler leaves: FRAMEWORK/, profiler_info*.json and the
 * capture. Any of the three may be absent. */
#pragma once

#include "io/files.h"
#include "model/framework.h"
#include "read/capture/capture.h"

#define FRAMEWORK_FOLDER "FRAMEWORK"

struct run {
    const char *path;
    const char *prefix; /* leads from the capture to the run, in messages */
    enum framework_kind kind;
    name_list files; /* in FRAMEWORK/, without those of other ranks */
    settings info;
    int64_t rank;
    bool level0;
    /* Records count ticks or monotonic nanoseconds. Where nothing says which, the two differ. */
    struct clock clocks[2];
};

/* Whether a folder with these entries is one. */
bool looks_like_run(const char *path, const name_list *names);

/* `capture` has no folders if there is none; `setup` then gets what the run knows. */
void read_run(struct run *run, const char *path, const struct capture *capture, struct setup *setup,
              diagnostic_list *diagnostics);

uint64_t framework_bytes(const char *path);
