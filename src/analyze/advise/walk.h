/* Matches a sequence of kernels by what they compute. A walk starts on one kernel and grows in both
 * directions along its stream, stepping over glue. Copy it to try something that may fail. */
#pragma once

#include "analyze/advise/ledger.h"

struct kernel_walk {
    const struct ledger *ledger;
    struct ledger_run *first, *last;
    const struct ledger_run *result; /* the one that a fused kernel would cost as much as */
};

/* Each takes the nearest kernel that is not glue, if it has one of the roles. Glue that is asked
 * for is taken too. */
bool take_next(struct kernel_walk *walk, unsigned roles);
bool take_previous(struct kernel_walk *walk, unsigned roles);
/* These step over nothing. */
bool take_adjacent_next(struct kernel_walk *walk, unsigned roles);
bool take_adjacent_previous(struct kernel_walk *walk, unsigned roles);

bool walk_holds(const struct kernel_walk *walk, unsigned roles);

/* Tries the rule's `match` on each unclaimed kernel that has one of its `roles`, and claims what it
 * takes. Returns the evidence, or NULL if nothing matched. */
const char *claim_sequences(struct ledger *ledger, struct tally *tally);

/* The same for a sequence whose result does not depend on the layer, where a step holds several. */
const char *claim_repeats(struct ledger *ledger, struct tally *tally);
