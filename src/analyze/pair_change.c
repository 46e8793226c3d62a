#include "analyze/pair_change.h"

#include "analyze/first_baselines.h"
#include "base/words.h"

/* Fewer steps, equally many on both sides, are like with like as they are. */
enum { FEWEST_STEPS_TO_TRIM = 12 };

/* What all ranks of a side have. */
struct side_traits {
    bool has_steps, has_shapes, has_kernels, knows_step_kernels;
    bool has_inferred_steps, has_shares_of_steps, is_first_baseline, lumps_outside_idle;
};

static struct side_traits survey(struct pair_change *change, enum side side)
{
    const rank_list *ranks = &change->pair->ranks[side];
    struct side_traits traits = {
        .has_steps = true, .has_kernels = true, .knows_step_kernels = true};
    array_each (rank, ranks) {
        traits.has_steps &= rank->steps.count > 0;
        traits.has_kernels &= rank->operators.count && !rank->operators.at[0].is_collective;
        traits.knows_step_kernels &= rank->steps.count > 0;
        traits.has_inferred_steps |= rank->has_inferred_steps;
        traits.has_shares_of_steps |= rank->has_shares_of_steps;
        traits.is_first_baseline |= rank->is_first_baseline;
        traits.lumps_outside_idle |=
            rank->is_first_baseline || rank->source >= FROM_FRAMEWORK_FILES;
        array_each (step, &rank->steps)
            traits.knows_step_kernels &= step->kernel_us >= 0;
        change->steps[side] += rank->steps.count;
        array_each (op, &rank->operators) {
            traits.has_shapes |= op->shape != TEXT_NA;
            change->launches[side] += op->is_collective ? 0 : op->count;
        }
    }
    change->steps[side] /= ranks->count;
    change->launches[side] /= ranks->count;
    return traits;
}

/* Whole totals, as the mean of a side's ranks. */
static operator_change_list list_changes(const struct pair_change *change, bool by_shape)
{
    operator_change_list changes = {0};
    struct map places[2] = {0}; /* kernels and collectives */
    for (enum side side = 0; side < SIDES; side++) {
        const rank_list *ranks = &change->pair->ranks[side];
        array_each (rank, ranks) {
            array_each (op, &rank->operators) {
                text_id shape = by_shape ? op->shape : TEXT_NA;
                struct operator_change *sum = map_element(
                    &places[op->is_collective], pair_key(op->name, shape), &changes,
                    (struct operator_change){op->name, shape, op->is_collective, .pair = change});
                sum->count[side] += op->count / ranks->count;
                sum->time[side] += op->total_us / ranks->count;
                sum->excess_us[side] += op->excess_us / ranks->count;
                sum->outside_count[side] += op->outside_count / ranks->count;
                sum->outside_us[side] += op->outside_us / ranks->count;
            }
        }
    }
    map_release(&places[0]);
    map_release(&places[1]);
    return changes;
}

/* Shares of kernel time, by the operators' names. */
struct work_difference {
    double surplus;  /* in calls that the other side lacks; the larger of the two */
    double vanished; /* of the base's, in operators that the new side never runs */
};

/* The base's counts are taken `scale` times. */
static struct work_difference compare_work(const struct pair_change *change, double scale)
{
    operator_change_list names = list_changes(change, false);
    double surplus[SIDES] = {0}, all[SIDES] = {0}, vanished = 0;
    array_each (op, &names) {
        const double counts[SIDES] = {op->count[BASE] * scale, op->count[NEW]};
        for (enum side side = 0; side < SIDES && !op->is_collective; side++) {
            all[side] += op->time[side];
            if (counts[side] > counts[!side])
                surplus[side] += op->time[side] * (1 - counts[!side] / counts[side]);
        }
        vanished += op->is_collective || op->count[NEW] > 0 ? 0 : op->time[BASE];
    }
    array_release(&names);
    return (struct work_difference){fmax(surplus[BASE] / all[BASE], surplus[NEW] / all[NEW]),
                                    vanished / all[BASE]};
}

static bool is_same_work(const struct pair_change *change, double scale)
{
    const double negligible = 0.005;
    return compare_work(change, scale).surplus <= negligible;
}

static void choose_basis(struct pair_change *change, const struct side_traits traits[SIDES],
                         bool by_step)
{
    double *steps = change->steps, *launches = change->launches;
    bool inferred = traits[BASE].has_inferred_steps || traits[NEW].has_inferred_steps;
    change->basis = !by_step || !traits[BASE].has_steps || !traits[NEW].has_steps ? BASIS_TOTAL
                    : inferred                                                    ? BASIS_ITERATION
                                                                                  : BASIS_STEP;
    /* The same kernels, cut into iterations in two ways. */
    if (change->basis == BASIS_ITERATION && steps[BASE] != steps[NEW] && is_same_work(change, 1) &&
        launches[BASE] == launches[NEW])
        change->basis = BASIS_TOTAL;
    /* The first release inferred no iterations, but proportional counts tell how many there were.
     */
    enum side old = traits[BASE].has_steps ? NEW : BASE;
    if (inferred && !traits[old].has_steps && traits[old].is_first_baseline &&
        launches[BASE] != launches[NEW] && is_same_work(change, launches[NEW] / launches[BASE])) {
        change->basis = BASIS_ITERATION;
        steps[old] = steps[!old] * launches[old] / launches[!old];
    }
}

static struct step_series time_steps(const struct pair_change *change, const struct rank *rank)
{
    struct step_series series = {0};
    array_each (step, &rank->steps) {
        double time = change->basis == BASIS_STEP ? step_duration(step) : step->kernel_us;
        array_push(&series.steps,
                   (struct timed_step){.time = time, .whole = time, .kernels = step->kernels});
    }
    if (change->steps[BASE] != change->steps[NEW] || series.steps.count >= FEWEST_STEPS_TO_TRIM)
        find_unsteady_steps(&series);
    return series;
}

/* Slow steps that are a habit of one side count on both. */
static void settle_strays(const struct pair_change *change, struct step_series *series[SIDES])
{
    double strays[SIDES] = {0}, steps[SIDES] = {0};
    bool are_habit = false;
    for (enum side side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < change->pair->ranks[side].count; i++) {
            strays[side] += series[side][i].strays;
            steps[side] += series[side][i].steps.count;
        }
    }
    for (enum side side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < change->pair->ranks[side].count; i++)
            are_habit |= series[side][i].slow_steps_recur ||
                         strays_more_often(&series[side][i], strays[!side], steps[!side]);
    for (enum side side = 0; are_habit && side < SIDES; side++)
        for (uint32_t i = 0; i < change->pair->ranks[side].count; i++)
            keep_strays(&series[side][i]);
}

static struct spread average_steps(struct pair_change *change, enum side side,
                                   struct step_series *series)
{
    const rank_list *ranks = &change->pair->ranks[side];
    double_list times = {0};
    for (uint32_t i = 0; i < ranks->count; i++) {
        uint32_t count = series[i].steps.count;
        double weight = 1.0 / ranks->count / (count - series[i].warmup - series[i].strays);
        change->warmup[side] += series[i].warmup;
        change->strays[side] += series[i].strays;
        for (uint32_t place = 0; place < count; place++) {
            const struct timed_step *step = &series[i].steps.at[place];
            change->with_all_steps[side] += step->time / count / ranks->count;
            double kernel_us = ranks->at[i].steps.at[place].kernel_us;
            change->unsteady_kernel_us[side] +=
                kernel_us * (1.0 / count / ranks->count - (step->kind == STEP_STEADY) * weight);
            if (step->kind != STEP_STEADY)
                continue;
            array_push(&times, step->time);
            change->totals[PART_GATED][side] += step->time * weight;
            for (enum share share = 0; share <= SHARE_IDLE; share++)
                change->totals[share][side] += ranks->at[i].steps.at[place].time[share] * weight;
        }
    }
    struct spread spread = measure_spread(times.at, times.count);
    array_release(&times);
    return spread;
}

static void allow_for_clock_offset(struct pair_change *change)
{
    const struct rank *base = change->pair->ranks[BASE].at, *new = change->pair->ranks[NEW].at;
    if (base->is_first_baseline == new->is_first_baseline)
        return;
    enum side today = base->is_first_baseline ? NEW : BASE;
    double *idle = change->totals[SHARE_IDLE];
    double moved = idle_from_clock_offset(today == NEW ? new : base, idle[today] - idle[!today]);
    idle[today] -= moved;
    change->totals[PART_GATED][today] -= moved;
}

static void measure_steps_of_pair(struct pair_change *change)
{
    struct step_series **series = change->series;
    struct spread spreads[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        const rank_list *ranks = &change->pair->ranks[side];
        series[side] = memory_zeroed(ranks->count, sizeof **series);
        for (uint32_t i = 0; i < ranks->count; i++)
            series[side][i] = time_steps(change, &ranks->at[i]);
    }
    settle_strays(change, series);
    for (enum side side = 0; side < SIDES; side++)
        spreads[side] = average_steps(change, side, series[side]);
    if (change->basis == BASIS_STEP)
        allow_for_clock_offset(change);
    change->ratio = ratio_of_means(&spreads[NEW], &spreads[BASE]);
}

static void measure_wholes(struct pair_change *change, bool with_outside_idle)
{
    for (enum side side = 0; side < SIDES; side++) {
        const rank_list *ranks = &change->pair->ranks[side];
        double weight =
            1.0 / ranks->count / (change->basis == BASIS_TOTAL ? 1 : change->steps[side]);
        array_each (rank, ranks) {
            for (enum share share = 0; share <= SHARE_IDLE; share++)
                change->totals[share][side] += rank->whole.time[share] * weight;
            if (with_outside_idle)
                change->totals[SHARE_IDLE][side] += rank->outside_idle_us * weight;
            change->totals[PART_GATED][side] += rank->kernel_us * weight;
        }
    }
}

/* Work outside the steps does not grow with their number, so both sides spread it over the base's.
 * Where the lengths differ, so does the piece of an iteration with which a capture starts or ends,
 * and that is left out. `outside` gets what was spread. */
static void divide_by_steps(struct pair_change *change, bool knows_outside, double outside[SIDES])
{
    const double *steps = change->steps;
    array_each (op, &change->operators) {
        bool only_outside =
            op->outside_count[BASE] + op->outside_count[NEW] >= op->count[BASE] + op->count[NEW];
        bool has_counterpart = steps[BASE] == steps[NEW] || only_outside ||
                               op->outside_count[BASE] == op->outside_count[NEW];
        for (enum side side = 0; side < SIDES; side++) {
            double count = knows_outside ? op->outside_count[side] : 0;
            double time = knows_outside ? op->outside_us[side] : 0;
            double weight = has_counterpart / steps[BASE];
            op->count[side] = (op->count[side] - count) / steps[side] + count * weight;
            op->time[side] = (op->time[side] - time) / steps[side] + time * weight;
            outside[side] += time * weight;
            change->outside_left_out[side] += has_counterpart ? 0 : time;
        }
    }
}

/* A summary does not say which operators made the steps that were set aside so slow. It was those
 * whose calls took longer than their median, and in that proportion. */
static void take_out_unsteady_time(struct pair_change *change, enum side side)
{
    double excess = 0, unsteady = change->unsteady_kernel_us[side];
    array_each (op, &change->operators)
        excess += op->is_collective ? 0 : op->excess_us[side];
    if (!(change->warmup[side] + change->strays[side] && unsteady > 0 && excess > 0))
        return;
    double share = fmin(unsteady / excess, 1 / change->steps[side]);
    array_each (op, &change->operators)
        if (!op->is_collective)
            op->time[side] = fmax(0, op->time[side] - share * op->excess_us[side]);
}

/* A long prologue must not dilute the iterations, nor grow unseen. */
static void count_outside_if_worse(struct pair_change *change, const double outside[SIDES])
{
    const double material = 0.01;
    double *gated = change->totals[PART_GATED];
    const double whole[SIDES] = {gated[BASE] + outside[BASE], gated[NEW] + outside[NEW]};
    if (growth_percent(whole) <= growth_percent(gated) + 100 * material)
        return;
    change->counts_outside = true;
    change->ratio.low = change->ratio.high = NAN;
    for (enum side side = 0; side < SIDES; side++) {
        gated[side] = whole[side];
        change->with_all_steps[side] += outside[side];
    }
}

static const char *find_unlike_work(const struct pair_change *change)
{
    const double shorter = 2.0 / 3, few = 0.1;
    const double *steps = change->steps, *launches = change->launches;
    if (change->basis == BASIS_TOTAL && launches[BASE] != launches[NEW] && !is_same_work(change, 1))
        return format_text("the base ran %s and the new side %.0f, and they have no like steps to "
                           "divide by",
                           counted(launches[BASE], "kernel"), launches[NEW]);
    double lengths[SIDES] = {0};
    for (enum side side = 0; change->basis == BASIS_ITERATION && side < SIDES; side++) {
        array_each (op, &change->operators)
            lengths[side] += op->is_collective ? 0 : op->count[side] - op->outside_count[side];
        lengths[side] /= steps[side];
    }
    if (steps[BASE] != steps[NEW] && lengths[NEW] < shorter * lengths[BASE] &&
        compare_work(change, 1).vanished < few)
        return format_text("an iteration has %s on the base side and %.0f on the new, of the same "
                           "operators, so it may be only a part of one",
                           counted(lengths[BASE], "kernel"), lengths[NEW]);
    return NULL;
}

static void find_limits(struct pair_change *change, const struct side_traits traits[SIDES],
                        bool by_each_step)
{
    if (change->pair->ranks[BASE].at->source != FROM_TUNING)
        change->whole_unjudged = change->operators_unjudged = find_unlike_work(change);
    for (enum side side = 0; side < SIDES; side++) {
        const char *reason = NULL;
        if (!traits[side].has_kernels)
            reason = format_text("the %s side lists no kernels", side_name(side));
        else if (traits[side].has_shares_of_steps)
            reason = format_text("the %s side was saved with other steps as well, and does not "
                                 "keep its operators by step; save it with the same --step",
                                 side_name(side));
        if (!reason)
            continue;
        change->operators_are_shares = true;
        change->operators_unjudged = reason;
        if (!by_each_step || (change->basis != BASIS_STEP && !traits[side].has_kernels))
            change->whole_unjudged = reason;
    }
}

void measure_pair(struct pair_change *change, const struct rank_pair *pair, bool by_step)
{
    *change = (struct pair_change){.pair = pair, .ratio = {NAN, NAN, NAN}};
    const struct side_traits traits[SIDES] = {survey(change, BASE), survey(change, NEW)};
    change->operators = list_changes(change, traits[BASE].has_shapes && traits[NEW].has_shapes);
    choose_basis(change, traits, by_step);
    bool knows_kernels = traits[BASE].knows_step_kernels && traits[NEW].knows_step_kernels;
    bool by_each_step =
        change->basis == BASIS_STEP || (change->basis == BASIS_ITERATION && knows_kernels);
    find_limits(change, traits, by_each_step);
    if (by_each_step)
        measure_steps_of_pair(change);
    else
        measure_wholes(change, traits[BASE].lumps_outside_idle || traits[NEW].lumps_outside_idle);
    double outside[SIDES] = {0};
    if (change->basis != BASIS_TOTAL)
        divide_by_steps(change, knows_kernels, outside);
    for (enum side side = 0; side < SIDES; side++)
        take_out_unsteady_time(change, side);
    if (change->basis == BASIS_ITERATION)
        count_outside_if_worse(change, outside);
    array_each (op, &change->operators)
        for (enum side side = 0; side < SIDES && !op->is_collective; side++)
            change->totals[PART_KERNELS][side] += op->time[side];
}
