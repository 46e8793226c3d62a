#include "analyze/first_baselines.h"

static double busy_time(const struct rank_step *step)
{
    return step->time[SHARE_COMPUTING] + step->time[SHARE_COMMUNICATION];
}

static double share_in_steps(const rank_list *ranks)
{
    double in_steps = 0, whole = 0;
    array_each (rank, ranks) {
        whole += busy_time(&rank->whole);
        array_each (step, &rank->steps)
            in_steps += busy_time(step);
    }
    return whole > 0 ? in_steps / whole : 1;
}

bool steps_match_first_rule(const rank_list *first, const rank_list *today)
{
    /* The share of work outside all steps differs a little from run to run. */
    const double rounding = 1e-5, between_runs = 0.02;
    struct map captures = {0};
    bool by_launch = false, devices_share_steps = false;
    array_each (rank, today) {
        by_launch |= rank->has_framework_steps || rank->has_marked_steps;
        devices_share_steps |=
            rank->has_framework_steps && map_put(&captures, rank->capture, 0) != NO_INDEX;
    }
    map_release(&captures);
    double share = share_in_steps(today);
    return !by_launch ||
           (!devices_share_steps && fabs(share - share_in_steps(first)) <=
                                        (share > 1 - rounding ? rounding : between_runs));
}

double idle_from_clock_offset(const struct rank *today, double excess_us)
{
    if (!today->has_framework_steps || !today->steps.count)
        return 0;
    return MAX(0, MIN(excess_us, today->clock_offset_us / today->steps.count));
}
