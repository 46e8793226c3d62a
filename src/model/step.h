/* Training steps and graph iterations. */
#pragma once

#include "model/task.h"

/* One pair of marks, or one iteration of a graph, as the device logged it. */
struct step {
    struct interval span;
    instant forward_start, backward_end; /* or NO_INSTANT */
    int64_t data_wait;                   /* ns from the step before to the forward pass */
    uint64_t index;
    uint32_t model;
    uint32_t first_phase, phase_count;
    struct task_id opener, closer; /* the tasks of a pair of marks */
};

/* A gradient reduction or a wait for input, within a step. */
struct step_phase {
    struct interval span;
    bool is_reduction;
};

/* What a device's numbered steps were made from. */
enum step_source {
    STEPS_NONE,
    STEPS_OF_FRAMEWORK,
    STEPS_MARKED,   /* pairs of marks, whose launches are known */
    STEPS_TIMED,    /* spans of the device's time: a step holds whatever runs during it */
    STEPS_INFERRED, /* from the repetition of its kernels; for answers, never for exported files */
};

/* NULL for STEPS_NONE. */
const char *step_source_name(enum step_source source);

/* A step as answers and windows count it. Tasks and collectives name theirs: see step_of_task. */
struct numbered_step {
    uint64_t number;
    struct interval span; /* its stretch of the device's time, with the wait for its first launch */
    struct interval host; /* NO_SPAN if that is not known */
    struct interval work; /* from its first work to the last; it may reach into earlier steps */
};

/* In order; no two spans overlap. */
typedef ARRAY(struct numbered_step) step_list;

/* The step whose span holds the time, or NO_INDEX. */
uint32_t step_at(const step_list *steps, instant time);
