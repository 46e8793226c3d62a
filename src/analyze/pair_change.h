/* How one pair of ranks changed, like with like. */
#pragma once

#include "analyze/pairs.h"
#include "analyze/spread.h"
#include "analyze/steady.h"

enum basis {
    BASIS_STEP,      /* the time of a marked step, idle time included */
    BASIS_ITERATION, /* the kernel time of a step, where some are inferred */
    BASIS_TOTAL,     /* all kernel time */
};

/* Times and counts are for one step, unless the basis is the total. */
struct operator_change {
    text_id name, shape;
    bool is_collective, fails;
    double count[SIDES], time[SIDES];
    double outside_count[SIDES], outside_us[SIDES]; /* in all, of what ran in no step */
    double excess_us[SIDES];                        /* in all */
    const struct pair_change *pair;
};

typedef ARRAY(struct operator_change) operator_change_list;

/* After the shares of a step. */
enum { PART_GATED = SHARE_IDLE + 1, PART_KERNELS, PARTS_COMPARED };

struct pair_change {
    const struct rank_pair *pair;
    enum basis basis;
    double totals[PARTS_COMPARED][SIDES];
    double steps[SIDES], launches[SIDES];  /* of a rank */
    uint32_t warmup[SIDES], strays[SIDES]; /* steps that were set aside */
    double with_all_steps[SIDES];          /* the gated time if none were */
    double unsteady_kernel_us[SIDES];      /* what they add to a step's mean kernel time, or NAN */
    double outside_left_out[SIDES];        /* kernel time in no step that has no counterpart */
    bool counts_outside;                   /* kernels outside the steps grew, and are gated too */
    bool operators_are_shares;             /* see has_shares_of_steps */
    struct ratio ratio;                    /* of the gated time, with its interval */
    /* Why a gate on the whole, or on operators, cannot pass; clauses, or NULL. */
    const char *whole_unjudged, *operators_unjudged;
    operator_change_list operators;
    struct step_series *series[SIDES]; /* of each rank; NULL unless each step was measured */
};

/* `by_step` is false where the sides' steps are known not to be alike. */
void measure_pair(struct pair_change *change, const struct rank_pair *pair, bool by_step);

static inline double growth(const double time[SIDES])
{
    const double noise_of_sums = 1e-7;
    return fabs(time[NEW] - time[BASE]) < noise_of_sums ? 0 : time[NEW] - time[BASE];
}

static inline double growth_percent(const double time[SIDES])
{
    return time[BASE] > 0 ? 100 * growth(time) / time[BASE] : time[NEW] > 0 ? INFINITY : 0;
}
