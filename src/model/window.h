/* The part of a capture that the user asks for. */
#pragma once

#include "base/time.h"

enum window_kind { WINDOW_NONE, WINDOW_STEPS, WINDOW_TIME, WINDOW_RANGE };

struct window_request {
    enum window_kind kind;
    const char *text; /* for messages */
    uint64_t first_step, last_step;
    bool of_model; /* the steps are this model's iterations */
    uint32_t model;
    struct interval time; /* from the capture's start, where it is less than EPOCH_LIKE */
    const char *range;
};
