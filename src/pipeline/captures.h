/* A job is any number of captures. Each is loaded in a scope of its own, so that they share no
 * state and one's failure does not stop the rest. */
#pragma once

#include "analyze/window.h"
#include "model/profile.h"
#include "read/capture/find.h"

struct loaded_capture {
    const struct found_capture *capture;
    uint32_t index;
    struct profile *profile; /* only its diagnostics mean anything unless it is `loaded` */
    bool loaded;
    void *result; /* from `work`, for `finish` */
};

struct capture_work {
    capture_list captures;
    struct progress *progress;
    /* In the capture's scope, if it loaded without an error; several run at once. May be NULL. */
    void (*work)(void *context, struct loaded_capture *item);
    /* In the caller's scope, for every capture, one at a time. It must copy what it keeps. */
    void (*finish)(void *context, const struct loaded_capture *item);
    void *context;
    const struct window_request *window; /* or NULL */
};

/* Shares the current scope's threads among the captures. */
void for_each_capture(const struct capture_work *job);
/* As many as there are threads for, and as fit into the memory together. */
unsigned captures_at_once(const struct capture_work *job, unsigned threads, uint64_t memory_bytes);
