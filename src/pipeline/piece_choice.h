/* Which pieces of a capture a window needs, and what the others add up to. */
#pragma once

#include "model/window.h"
#include "pipeline/piece_survey.h"

struct chosen_pieces {
    bool *keeps;
    uint32_t count;
    uint32_t first_of_window;
    struct rest rest;
    struct link_counts rest_links;
    uint64_t linked_tasks; /* of those that are kept */
    struct unread unread;  /* as if no call were borrowed */
};

/* `outline` has the framework too, if there is one. Returns NULL, or why it cannot be done. */
const char *choose_pieces(struct chosen_pieces *chosen, struct piece_survey *survey,
                          const struct profile *outline, const struct window_request *request);
