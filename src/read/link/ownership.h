/* Finds the framework's operator behind each call that launches. */
#pragma once

#include "model/profile.h"
#include "model/sweep.h"

enum call_use { LAUNCHES_NOTHING, LAUNCHES_TASK, STARTS_FLOW };

struct ownership {
    const struct framework *framework;
    struct sweep dequeues, operators, launchers;
    struct map enqueue_of_number;
};

struct call_owner {
    uint32_t range;    /* among the operators, or NO_INDEX */
    instant queued_at; /* or NO_INSTANT */
};

/* By call. */
uint8_t *find_call_uses(const struct profile *profile);
struct map number_enqueues(const struct framework *framework);
/* The framework's own ranges must be linked. Ask about calls in the order of their starts. */
struct ownership begin_ownership(const struct framework *framework);
struct call_owner owner_of_call(struct ownership *ownership, uint32_t thread, instant start);
void end_ownership(struct ownership *ownership);
