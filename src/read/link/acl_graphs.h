/* What was reported while ACL graphs were captured. Ask in order of time. */
#pragma once

#include "read/link/linker.h"

/* Start with `records` set. */
struct acl_graphs {
    struct records *records;
    bool sorted;
    uint32_t next_change;
    struct map capture_of_stream; /* to the change that began it */
    struct map end_of_model;      /* to the change that destroyed it */
};

/* NULL unless the track's stream is being captured. */
const struct stream_capture *capture_of_track(struct acl_graphs *graphs, const struct track *track);
/* NULL if none was reported with the track's ids. Call capture_of_track first. */
const struct captured_operator *captured_operator(const struct acl_graphs *graphs,
                                                  const struct track *track);
