/* Works through any number of captures. Each is loaded in a scope of its own, so that they share
 * no state and one's failure does not stop the rest. */
#pragma once

#include "model/profile.h"
#include "pipeline/inputs.h"
#include "read/capture/find.h"

struct loaded_capture {
    const struct found_capture *capture;
    uint32_t index;
    struct profile *profile; /* only its diagnostics mean anything unless it is `loaded` */
    bool loaded;
    void *result; /* from `work`, for `finish` */
};

struct capture_work {
    /* In the capture's scope, if it loaded without an error; several run at once. May be NULL. */
    void (*work)(void *context, struct loaded_capture *item);
    /* In the caller's scope, for every capture, one at a time. It must copy what it keeps. */
    void (*finish)(void *context, const struct loaded_capture *item);
    void *context;
    unsigned memory_factor; /* how many times an export's memory the work takes, if more */
    unsigned heavy_work;    /* see memory_need.h */
    bool is_repeat;         /* the captures' problems have been told and counted before */
};

/* Tells what is wrong with the paths, and counts it. */
capture_list captures_under(struct inputs *inputs, bool are_required);
/* Every Nth capture, in the order of their paths. A shard with nothing to do is complete. */
capture_list captures_of_shard(struct inputs *inputs, capture_list all);

/* Cuts each to the window, and shares the current scope's threads among them. */
void for_each_capture(struct inputs *inputs, capture_list captures, struct capture_work work);
/* As many as there are threads for, and as fit into the memory together. */
unsigned captures_at_once(const capture_list *captures, unsigned threads, uint64_t memory_bytes);
