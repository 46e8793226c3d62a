#include "analyze/steady.h"

#include <math.h>

#include "base/sort.h"

enum { STEPS_FOR_EACH_STRAY = 4, SHORTEST_PATTERN = 3 };

DEFINE_ORDER(smaller, double, isnan(*b) ? !isnan(*a) : *a < *b)

double low_median(double_list *values)
{
    array_sort(values, smaller);
    while (values->count && isnan(*array_last(values)))
        values->count--;
    return values->count ? values->at[(values->count - 1) / 2] : NAN;
}

struct usual_step {
    double time, deviation, whole, kernels;
};

static struct usual_step find_usual(const struct step_series *series)
{
    const double deviations_in_a_mad = 1.4826;
    double_list times = {0}, wholes = {0}, kernels = {0};
    array_each (step, &series->steps) {
        array_push(&times, step->time);
        array_push(&wholes, step->whole);
        array_push(&kernels, step->kernels);
    }
    struct usual_step usual = {
        .time = low_median(&times), .whole = low_median(&wholes), .kernels = low_median(&kernels)};
    array_each (time, &times)
        *time = fabs(*time - usual.time);
    usual.deviation = deviations_in_a_mad * low_median(&times);
    array_release(&times);
    array_release(&wholes);
    array_release(&kernels);
    return usual;
}

/* A slow stretch, or work that is done every Nth step from start to end. Three accidents are
 * evenly spaced too often, so three must also be alike. */
static bool has_pattern(const struct step_series *series, const index_array *places)
{
    const double alike = 1.1;
    if (places->count < SHORTEST_PATTERN)
        return false;
    const uint32_t *at = places->at, period = at[1] - at[0];
    bool is_periodic =
        at[0] <= series->warmup + period && *array_last(places) + period >= series->steps.count;
    double shortest = INFINITY, longest = 0;
    for (uint32_t i = 0; i < places->count; i++) {
        shortest = fmin(shortest, series->steps.at[at[i]].time);
        longest = fmax(longest, series->steps.at[at[i]].time);
        is_periodic &= !i || at[i] - at[i - 1] == period;
        if (i >= SHORTEST_PATTERN && at[i] - at[i - SHORTEST_PATTERN] == SHORTEST_PATTERN)
            return true;
    }
    return is_periodic && (places->count > SHORTEST_PATTERN || longest < alike * shortest);
}

void find_unsteady_steps(struct step_series *series)
{
    uint32_t count = series->steps.count;
    if (count < SHORTEST_PATTERN)
        return;
    struct usual_step usual = find_usual(series);
    double settled = usual.time + fmax(3 * usual.deviation, 0.05 * usual.whole);
    double fence = usual.time + fmax(4 * usual.deviation, 0.2 * usual.whole);
    uint32_t most_warmup = MAX(count / 4, MIN(3, (count - 1) / 2));
    struct timed_step *steps = series->steps.at;
    while (series->warmup < most_warmup && steps[series->warmup].time > settled)
        steps[series->warmup++].kind = STEP_WARMUP;
    index_array slow = {0};
    for (uint32_t i = series->warmup; i < count; i++)
        if (steps[i].time > fence && !(steps[i].kernels > usual.kernels)) /* not for more work */
            array_push(&slow, i);
    series->slow_steps_recur =
        slow.count > (count - 1) / STEPS_FOR_EACH_STRAY || has_pattern(series, &slow);
    series->strays = series->slow_steps_recur ? 0 : slow.count;
    for (uint32_t i = 0; i < series->strays; i++)
        steps[slow.at[i]].kind = STEP_STRAY;
    array_release(&slow);
}

bool strays_more_often(const struct step_series *series, double other_strays, double other_steps)
{
    const double deviate = 3, continuity = 0.5;
    double all = series->strays + other_strays;
    double share = series->steps.count / (series->steps.count + other_steps);
    return series->strays > SHORTEST_PATTERN &&
           series->strays - all * share - continuity > deviate * sqrt(all * share * (1 - share));
}

void keep_strays(struct step_series *series)
{
    array_each (step, &series->steps)
        step->kind = step->kind == STEP_STRAY ? STEP_STEADY : step->kind;
    series->strays = 0;
}
