/* Loads what a window needs of a raw capture, in memory that does not grow with the rest. */
#pragma once

#include "model/profile.h"
#include "model/window.h"
#include "pipeline/memory_need.h"
#include "read/capture/run.h"

/* Set the first four members. */
struct window_load {
    struct workload work;
    const struct window_request *request;
    uint64_t piece_bytes, memory_bytes;
    /* The results. */
    const char *obstacle; /* NULL if the profile is loaded; else it must be thrown away */
    uint32_t pieces, kept_pieces;
    bool is_too_large; /* the pieces that it needs do not fit into `memory_bytes` */
};

/* The profile has its setup. Once it is cut to the window, the profile gives the same outputs as
 * the whole one. */
void load_window(struct profile *profile, struct window_load *load);
/* From the files' names alone. NULL does not promise that there is none. */
const char *obstacle_to_windows(const struct capture *capture, const struct setup *setup);
