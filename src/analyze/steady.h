/* Warm-up and stray slow steps move a mean by more than most limits, and by an amount that depends
 * on how long the capture is. Comparisons set them aside, and say so. */
#pragma once

#include "base/array.h"

struct timed_step {
    double time;    /* the part that is compared */
    double whole;   /* against which a difference counts as large */
    double kernels; /* NAN if unknown */
    enum { STEP_STEADY, STEP_WARMUP, STEP_STRAY } kind;
};

struct step_series {
    ARRAY(struct timed_step) steps;
    uint32_t warmup, strays;
    bool slow_steps_recur; /* too many, too regular or too close together for accidents */
};

/* Sets each step's kind. */
void find_unsteady_steps(struct step_series *series);

/* Whether it has more strays than chance explains, beside so many in so many other steps. */
bool strays_more_often(const struct step_series *series, double other_strays, double other_steps);

/* Makes its strays count after all. */
void keep_strays(struct step_series *series);

/* Of the values that are numbers; it sorts them. Of two in the middle it takes the lower, so that
 * a slow one never sets the standard, even among two. */
double low_median(double_list *values);
