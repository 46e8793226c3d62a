/* What to change in a program, and what that could save. */
#pragma once

#include "analyze/peaks.h"

/* The rule, the title and the remedy are constants. */
struct finding {
    const char *rule, *title, *remedy;
    const char *evidence; /* sentences, which may hold a capture's texts */
    uint64_t count;
    double time_us;       /* like the count, of everything that was read */
    double saving_us;     /* an upper bound for one step; no two findings share any of it */
    struct interval look; /* the clearest case, in the device's time; NO_SPAN if there is none */
};

struct skipped_check {
    const char *rule;
    const char *reason; /* a clause, with the switch that would allow the check */
};

/* For one device. */
struct advice {
    const struct device *device;
    uint32_t kernels, steps; /* without steps, savings are those of the whole */
    bool steps_are_inferred;
    double kernel_us, step_us;
    ARRAY(struct finding) findings; /* largest saving first */
    ARRAY(struct skipped_check) skipped;
    name_list notes; /* sentences on what was seen, and is no finding */
};

/* It infers steps for a device that has none. */
struct advice advise_device(const struct profile *profile, struct device *device,
                            struct given_peaks given);

name_list rule_names(void);
