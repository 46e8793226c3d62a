/* What a profile has, so that an analysis can say what it lacks instead of answering 0. */
#pragma once

#include "model/profile.h"

enum content_flag {
    HAS_START_TIMES = 1 << 0, /* of tasks; only their reader can tell, so it sets this one */
    HAS_LAUNCH_TIMES = 1 << 1,
    HAS_TYPES = 1 << 2, /* of operators */
    HAS_SHAPES = 1 << 3,
    HAS_METRICS = 1 << 4,
    HAS_CALLS = 1 << 5,
    HAS_OPERATORS = 1 << 6, /* the framework's */
    HAS_STACKS = 1 << 7,
    HAS_COMMUNICATION_DETAIL = 1 << 8,
    HAS_MEMORY = 1 << 9,
    HAS_STEPS = 1 << 10,
    HAS_MARKS = 1 << 11,
};

/* Sets the flags from the data, once it is all there. A window leaves them as they are. */
void survey_contents(struct profile *profile);
/* Whether it has all of them. */
bool profile_has(const struct profile *profile, unsigned wanted);
/* Those that it lacks, each with what brings it: "no shapes (profile with ...)". NULL if none. */
const char *describe_lack(const struct profile *profile, unsigned wanted);
