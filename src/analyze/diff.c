#include "analyze/diff.h"

#include <inttypes.h>

#include "analyze/first_baselines.h"
#include "analyze/pair_tables.h"
#include "analyze/populations.h"
#include "base/sort.h"
#include "base/words.h"

struct comparison {
    struct gates gates;
    const struct texts *texts;
    bool of_tuning;
    struct rank_pairs pairs;
    ARRAY(struct pair_change) changes; /* one for each pair */
    const struct pair_change *worst;
    operator_change_list operators;  /* of a job, each on the rank where it grew most */
    struct map place_of_operator[2]; /* kernels and collectives */
    struct table *pair_table, *pair_totals, *steps;
};

static double gated_percent(const struct pair_change *change)
{
    return growth_percent(change->totals[PART_GATED]);
}

static double interval_percent(double ratio)
{
    return 100 * (ratio - 1);
}

/* Equal shares of other steps, or a side without kernels, prove no more than they disprove. */
static bool whole_fails(const struct pair_change *change, struct gates gates)
{
    return gated_percent(change) > gates.whole &&
           !(change->whole_unjudged && change->operators_are_shares);
}

/* A new shape of a known operator is judged by all its shapes together. A collective's time is
 * mostly waiting for others, and is not judged. Returns whether any fails. */
static bool gate_operators(struct pair_change *change, struct gates gates)
{
    operator_change_list names = {0};
    struct map place_of_name = {0};
    bool any = false;
    array_each (op, &change->operators) {
        struct operator_change *all =
            map_element(&place_of_name, op->name, &names, (struct operator_change){0});
        all->time[BASE] += op->time[BASE];
        all->time[NEW] += op->time[NEW];
    }
    array_each (op, &change->operators) {
        uint32_t name = map_get(&place_of_name, op->name);
        const double *time =
            op->count[BASE] <= 0 && name < names.count ? names.at[name].time : op->time;
        op->fails = !op->is_collective && !change->operators_are_shares &&
                    growth_percent(time) > gates.single_operator &&
                    100 * growth(time) > gates.noise_floor * change->totals[PART_GATED][BASE];
        any |= op->fails;
    }
    map_release(&place_of_name);
    array_release(&names);
    return any;
}

static void merge_operators(struct comparison *comparison, struct pair_change *change)
{
    array_each (op, &change->operators) {
        struct operator_change *kept =
            change->pair->label
                ? array_add(&comparison->operators, *op)
                : map_element(&comparison->place_of_operator[op->is_collective],
                              pair_key(op->name, op->shape), &comparison->operators, *op);
        if (op->fails != kept->fails ? op->fails : growth(op->time) > growth(kept->time))
            *kept = *op;
    }
    array_release(&change->operators);
}

/* Why a gate that is set cannot pass on this pair, or NULL. */
static const char *why_unjudged(const struct pair_change *change, struct gates gates)
{
    return !isnan(gates.whole) && change->whole_unjudged ? change->whole_unjudged
           : !isnan(gates.single_operator)               ? change->operators_unjudged
                                                         : NULL;
}

static const char *unit_of(const struct pair_change *change)
{
    static const char *const UNITS[] = {
        [BASIS_STEP] = "step", [BASIS_ITERATION] = "iteration", [BASIS_TOTAL] = "capture"};
    return UNITS[change->basis];
}

static void add_pair_rows(struct comparison *comparison, const struct pair_change *change,
                          const char *gate)
{
    struct table *table = comparison->pair_table;
    const struct rank_pair *pair = change->pair;
    const char *label = pair->label || pair->rank == NO_RANK
                            ? pair->label
                            : format_text("rank %" PRId64, pair->rank);
    add_text(table, label);
    add_times(table, change->totals[PART_GATED]);
    add_text(table, gate);
    add_real(table, interval_percent(change->ratio.low), 2);
    add_real(table, interval_percent(change->ratio.high), 2);
    add_text(table, unit_of(change));
    for (enum side side = 0; side < SIDES; side++)
        add_integer(table, llround(change->steps[side]));
    for (enum side side = 0; side < SIDES; side++)
        add_integer(table, change->warmup[side] + change->strays[side]);
    for (enum side side = 0; side < SIDES; side++)
        add_integer(table, llround(change->launches[side]));
    for (enum side side = 0; side < SIDES; side++)
        add_text(table, step_source_of(&pair->ranks[side], comparison->texts));
    if (!comparison->of_tuning)
        add_total_rows(comparison->pair_totals, change, label);
    add_step_rows(comparison->steps, change, label);
}

static bool is_worse(const struct pair_change *change, const struct pair_change *than,
                     struct gates gates)
{
    if (whole_fails(change, gates) != whole_fails(than, gates))
        return whole_fails(change, gates);
    if (!change->whole_unjudged != !than->whole_unjudged)
        return !change->whole_unjudged;
    return gated_percent(change) > gated_percent(than);
}

static void measure_pairs(struct comparison *comparison, bool by_step)
{
    struct gates gates = comparison->gates;
    comparison->changes.count = comparison->pairs.list.count;
    comparison->changes.at = memory_zeroed(comparison->changes.count, sizeof *comparison->worst);
    comparison->worst = comparison->changes.at;
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        struct pair_change *change = &comparison->changes.at[i];
        measure_pair(change, &comparison->pairs.list.at[i], by_step);
        bool fails = gate_operators(change, gates) || whole_fails(change, gates);
        if (is_worse(change, comparison->worst, gates))
            comparison->worst = change;
        merge_operators(comparison, change);
        add_pair_rows(comparison, change,
                      fails                         ? "failed"
                      : why_unjudged(change, gates) ? "not judged"
                                                    : "");
    }
}

/* False if the sides' steps are known not to be alike. */
static bool check_sides(const struct job *const jobs[SIDES], name_list *warnings)
{
    const struct texts *texts = jobs[BASE]->texts;
    const struct rank *base = jobs[BASE]->ranks.at, *new = jobs[NEW]->ranks.at;
    bool stepped[SIDES] = {true, true}, marked[SIDES] = {true, true};
    for (enum side side = 0; side < SIDES; side++) {
        array_each (rank, &jobs[side]->ranks) {
            stepped[side] &= rank->steps.count > 0;
            marked[side] &= rank->steps.count > 0 && !rank->has_inferred_steps;
        }
    }
    if (base->chip != new->chip && base->chip != TEXT_NA &&new->chip != TEXT_NA)
        say(warnings,
            "the sides cannot be compared fairly: the base ran on %s and the new one on another "
            "chip, %s",
            text_of(texts, base->chip), text_of(texts, new->chip));
    if (base->level != new->level && MIN(base->level, new->level) >= 0)
        say(warnings,
            "the sides cannot be compared fairly: only the %s one was profiled at level 0, which "
            "has less overhead and no shapes",
            base->level ? "new" : "base");
    for (enum side side = 0; side < SIDES; side++)
        if (marked[side] && !stepped[!side])
            say(warnings, "only the %s side has steps, so total kernel time is compared",
                side_name(side));
    if (base->window != new->window)
        array_push(warnings, "the sides cover different windows of their captures");
    enum side first = base->is_first_baseline ? BASE : NEW;
    if (!stepped[BASE] || !stepped[NEW] || base->is_first_baseline == new->is_first_baseline ||
        steps_match_first_rule(&jobs[first]->ranks, &jobs[!first]->ranks))
        return true;
    say(warnings,
        "an earlier version saved the %s side, with steps that do not hold the same work, so total "
        "kernel time is compared; save it again to compare steps",
        side_name(first));
    return false;
}

DEFINE_ORDER(larger_effect, struct operator_change, fabs(growth(a->time)) > fabs(growth(b->time)))

static void add_operator(struct table *table, const struct texts *texts,
                         const struct operator_change *op)
{
    add_text(table, text_of(texts, op->name));
    add_text(table, op->shape == TEXT_NA ? "" : text_of(texts, op->shape));
    add_text(table, op->count[BASE] <= 0 && op->count[NEW] > 0   ? "new"
                    : op->count[NEW] <= 0 && op->count[BASE] > 0 ? "vanished"
                    : growth(op->time) > 0                       ? "slower"
                    : growth(op->time) < 0                       ? "faster"
                                                                 : "same");
    add_times(table, op->time);
    add_real(table, 100 * growth(op->time) / op->pair->totals[PART_GATED][BASE], 2);
    add_real(table, op->count[BASE], 2);
    add_real(table, op->count[NEW], 2);
    add_known(table, op->pair->pair->rank);
    add_text(table, op->is_collective ? "collective" : "kernel");
    add_text(table, op->fails ? "failed" : "");
    add_text(table, op->pair->pair->label);
}

static void add_tables(struct answer *answer, const struct comparison *comparison)
{
    const struct pair_change *worst = comparison->worst;
    const char *per = worst->basis == BASIS_TOTAL ? "" : format_text(", per %s", unit_of(worst));
    bool several = comparison->pairs.list.count > 1, of_labels = several && worst->pair->label;
    struct table *operators =
        add_table(answer, "operators", format_text("Operators%s", per),
                  "name,shape,status,base_us,new_us,change_us,change_percent,effect_percent,"
                  "base_count,new_count,rank,kind,gate,label");
    operators->columns_shown = several && !of_labels ? 11 : 10;
    operators->has_labels = of_labels;
    array_each (op, &comparison->operators)
        add_operator(operators, comparison->texts, op);
    struct table *totals =
        add_table(answer, "totals", of_labels ? NULL : format_text("Totals%s", per),
                  "part,base_us,new_us,change_us,change_percent");
    if (!comparison->of_tuning)
        add_total_rows(totals, worst, NULL);
    comparison->pair_table->title = of_labels ? "Captures, paired by folder" : NULL;
    comparison->pair_table->columns_shown = 11;
    array_push(&answer->tables, comparison->pair_table);
    array_push(&answer->tables, comparison->pair_totals);
    array_push(&answer->tables, comparison->steps);
}

/* Kernels come first: a collective mostly grows because another rank's kernels did. */
static void name_culprits(struct diff *diff, const struct comparison *comparison)
{
    enum { MOST_NAMED = 5 };
    const struct pair_change *worst = comparison->worst;
    bool has_causes = whole_fails(worst, comparison->gates) && !worst->operators_are_shares;
    double least = (diff->new_us - diff->base_us) / 100; /* smaller changes are not the cause */
    struct map named = {0};
    struct buffer line = {0};
    for (int collectives = 0; collectives < 2; collectives++) {
        array_each (op, &comparison->operators) {
            const char *name = text_of(comparison->texts, op->name), *label = op->pair->pair->label;
            bool is_cause = has_causes && growth(op->time) > least &&
                            diff->culprits.count < MOST_NAMED &&
                            (!label || whole_fails(op->pair, comparison->gates));
            if (op->is_collective != collectives || !(is_cause || op->fails) ||
                map_put(&named, op->name, 0) != NO_INDEX)
                continue;
            array_push(&diff->culprits, name);
            if (diff->culprits.count <= MOST_NAMED)
                put_format(&line, "%s%s (%+.3f us%s%s)", line.size ? ", " : "", name,
                           growth(op->time), label ? " in " : "", label ? label : "");
        }
    }
    if (diff->culprits.count > MOST_NAMED)
        put_format(&line, " and %u more", diff->culprits.count - MOST_NAMED);
    if (line.size)
        say(&diff->answer.verdict, "Culprits: %s.", buffer_text(&line));
}

/* As in " on rank 2", among several. */
static const char *place_of(const struct comparison *comparison, const struct pair_change *change)
{
    const struct rank_pair *pair = change->pair;
    return pair->label                        ? format_text(" in %s", pair->label)
           : comparison->pairs.list.count > 1 ? format_text(" on rank %" PRId64, pair->rank)
                                              : "";
}

static void write_headline(struct diff *diff, const struct comparison *comparison)
{
    static const char *const OPENINGS[] = {[GATE_NONE] = "",
                                           [GATE_PASSED] = "PASS: ",
                                           [GATE_FAILED] = "FAIL: ",
                                           [GATE_INCOMPLETE] = "INCOMPLETE: ",
                                           [GATE_NOT_JUDGED] = "NOT JUDGED: "};
    const struct pair_change *worst = comparison->worst;
    uint32_t pairs = comparison->pairs.list.count;
    double limit = comparison->gates.whole;
    say(&diff->answer.verdict, "%s%s went from %.3f to %.3f us (%+.2f%%)%s%s%s.",
        OPENINGS[diff->answer.gate],
        worst->basis == BASIS_ITERATION ? "Kernel time per inferred iteration"
        : worst->basis == BASIS_STEP    ? "Time per step"
        : comparison->of_tuning         ? "Duration"
                                        : "Total kernel time",
        diff->base_us, diff->new_us, diff->change_percent, place_of(comparison, worst),
        pairs > 1 ? format_text(", the worst of %u", pairs) : "",
        isnan(limit) ? "" : format_text("; the limit is %+g%%", limit));
}

static void tell_noise(struct diff *diff, const struct pair_change *worst)
{
    if (isnan(diff->low_percent) || diff->high_percent - diff->low_percent < 0.005)
        return;
    say(&diff->answer.verdict,
        "By the spread of the %ss, the change is between %+.2f%% and %+.2f%% (95%% confidence).%s",
        unit_of(worst), diff->low_percent, diff->high_percent,
        diff->limit_is_in_interval
            ? " The limit lies inside that interval, so another run may be judged otherwise."
            : "");
}

static void tell_step_sources(struct answer *answer, const struct comparison *comparison)
{
    const struct pair_change *worst = comparison->worst;
    const char *base = step_source_of(&worst->pair->ranks[BASE], comparison->texts);
    const char *new = step_source_of(&worst->pair->ranks[NEW], comparison->texts);
    if (worst->basis != BASIS_TOTAL && base && new && !same_text(base, new))
        say(&answer->verdict,
            "The sides' steps have different sources%s: %s for the base, and %s "
            "for the new side.",
            place_of(comparison, worst), base, new);
}

static const char *describe_counts(const struct pair_change *change)
{
    const double *steps = change->steps, *launches = change->launches;
    if (change->basis != BASIS_TOTAL && steps[BASE] != steps[NEW])
        return format_text("the base has %s and the new side %.0f",
                           counted(steps[BASE], unit_of(change)), steps[NEW]);
    if (change->basis == BASIS_STEP || llround(launches[BASE]) == llround(launches[NEW]))
        return NULL;
    return format_text("the base ran %s and the new side %.0f", counted(launches[BASE], "kernel"),
                       launches[NEW]);
}

/* For the worst pair if it has them, or else the first that does. */
static void tell_counts(struct answer *answer, const struct comparison *comparison)
{
    const struct pair_change *shown = NULL;
    uint32_t unequal = 0;
    array_each (change, &comparison->changes) {
        if (describe_counts(change) && !change->whole_unjudged &&
            (!unequal++ || change == comparison->worst))
            shown = change;
    }
    if (shown)
        say_caveat(answer, "Unequal counts%s: %s%s.", place_of(comparison, shown),
                   describe_counts(shown),
                   unequal > 1 ? format_text("; they differ in %u of the %u pairs", unequal,
                                             comparison->pairs.list.count)
                               : "");
}

static const char *describe_unsteady(const struct pair_change *change, enum side side)
{
    uint32_t warmup = change->warmup[side], strays = change->strays[side];
    return format_text("%s%s%s",
                       warmup   ? counted(warmup, format_text("warm-up %s", unit_of(change)))
                       : strays ? ""
                                : "none",
                       warmup && strays ? " and " : "", strays ? counted(strays, "outlier") : "");
}

static void tell_set_aside(struct answer *answer, const struct comparison *comparison)
{
    const struct pair_change *shown = NULL;
    uint32_t affected = 0;
    array_each (change, &comparison->changes) {
        if (change->warmup[BASE] + change->warmup[NEW] + change->strays[BASE] +
                change->strays[NEW] ==
            0)
            continue;
        affected++;
        if (!shown ||
            growth_percent(change->with_all_steps) > growth_percent(shown->with_all_steps))
            shown = change;
    }
    if (shown)
        say_caveat(answer,
                   "Set aside%s: %s of the base, and %s of the new side. With them, the "
                   "change is %+.2f%%.%s",
                   place_of(comparison, shown), describe_unsteady(shown, BASE),
                   describe_unsteady(shown, NEW), growth_percent(shown->with_all_steps),
                   affected > 1 ? " --table pairs counts them for the others." : "");
    const struct pair_change *worst = comparison->worst;
    const double *outside = worst->outside_left_out;
    if (outside[BASE] + outside[NEW] > 0 && worst->basis == BASIS_ITERATION)
        leave_out(answer, format_text("pieces of iterations before and after the whole ones, with "
                                      "%.3f us of the base's kernels and %.3f us of the new side's",
                                      outside[BASE], outside[NEW]));
}

/* A mean over steps of several kinds depends on how many of each were captured. */
static void tell_mixture(struct answer *answer, const struct pair_change *worst, enum side side)
{
    const char *mixed = NULL;
    for (uint32_t i = 0; worst->series[side] && i < worst->pair->ranks[side].count && !mixed; i++) {
        double_list times = {0};
        array_each (step, &worst->series[side][i].steps)
            if (step->kind == STEP_STEADY)
                array_push(&times, step->time);
        mixed = times.count ? describe_populations(times.at, times.count) : NULL;
        array_release(&times);
    }
    if (mixed)
        add_caveat(answer,
                   format_text("The %s side's %ss are not one population: %s. The change is "
                               "that of their mean; --step N-M selects some.",
                               side_name(side), unit_of(worst), mixed));
}

/* A gate passes only if it judged every pair, and nothing was left without a partner. */
static enum gate_outcome decide(const struct comparison *comparison, bool fails)
{
    struct gates gates = comparison->gates;
    uint32_t unjudged = 0, pairs = comparison->pairs.list.count;
    array_each (change, &comparison->changes)
        unjudged += why_unjudged(change, gates) != NULL;
    return isnan(gates.whole) && isnan(gates.single_operator) ? GATE_NONE
           : fails                                            ? GATE_FAILED
           : unjudged == pairs                                ? GATE_NOT_JUDGED
           : unjudged || comparison->pairs.is_incomplete      ? GATE_INCOMPLETE
                                                              : GATE_PASSED;
}

static void tell_unjudged(struct answer *answer, const struct comparison *comparison)
{
    enum { MOST_TOLD = 3 };
    uint32_t count = 0;
    array_each (change, &comparison->changes) {
        const char *gate = why_unjudged(change, comparison->gates);
        const char *reason =
            change->whole_unjudged ? change->whole_unjudged : change->operators_unjudged;
        bool has_kernels = change->launches[BASE] + change->launches[NEW] > 0;
        if (reason && (gate || has_kernels) && count++ < MOST_TOLD)
            say_caveat(answer, "%s%s: %s.",
                       !change->whole_unjudged ? "Operators cannot be judged"
                       : gate                  ? "The gate cannot pass"
                                               : "Not like with like",
                       place_of(comparison, change), reason);
    }
    if (count > MOST_TOLD)
        say_caveat(answer, "Nor can %s be judged in full.",
                   counted(count - MOST_TOLD, "more pair"));
}

/* No row of the operators shows it, so they would seem to be the cause. */
static void tell_idle_share(struct answer *answer, const struct pair_change *worst, bool too_slow)
{
    const double worth_explaining = 0.05;
    double whole = growth(worst->totals[PART_GATED]), idle = growth(worst->totals[SHARE_IDLE]);
    bool is_large = fabs(whole) > worth_explaining * worst->totals[PART_GATED][BASE];
    if (worst->basis == BASIS_STEP && (too_slow || is_large) && idle / whole > 0.5)
        array_push(&answer->verdict,
                   whole > 0
                       ? "Most of the growth is idle time, so look at the host before the kernels."
                       : "Most of the saving is idle time: the device waits less for its work.");
}

static void write_verdict(struct diff *diff, const struct comparison *comparison)
{
    struct answer *answer = &diff->answer;
    const struct pair_change *worst = comparison->worst;
    uint32_t failing = 0;
    array_each (op, &comparison->operators)
        failing += op->fails;
    bool too_slow = whole_fails(worst, comparison->gates);
    diff->failed = too_slow || failing;
    answer->gate = decide(comparison, diff->failed);
    write_headline(diff, comparison);
    if (failing)
        say(&answer->verdict, "%s grew by more than %g%%.", counted(failing, "operator"),
            comparison->gates.single_operator);
    tell_idle_share(answer, worst, too_slow);
    if (worst->counts_outside)
        array_push(&answer->verdict, "Kernels outside the iterations grew more than those inside, "
                                     "so each iteration is charged its share of them.");
    name_culprits(diff, comparison);
    tell_noise(diff, worst);
    tell_step_sources(answer, comparison);
    tell_unjudged(answer, comparison);
    tell_counts(answer, comparison);
    tell_set_aside(answer, comparison);
    tell_mixture(answer, worst, BASE);
    tell_mixture(answer, worst, NEW);
    array_each (phrase, &comparison->pairs.left_out)
        leave_out(answer, *phrase);
    array_each (remark, &comparison->pairs.remarks)
        say(&answer->verdict, "Note: %s.", *remark);
    array_each (warning, &diff->warnings)
        say(&answer->verdict, "Warning: %s.", *warning);
}

struct diff compare_jobs(const struct job *base, const struct job *new, struct gates gates)
{
    const struct job *const jobs[SIDES] = {base, new};
    struct comparison comparison = {
        .gates = gates,
        .texts = base->texts,
        .of_tuning = base->ranks.at->source == FROM_TUNING,
        .pairs = pair_ranks(jobs),
        .pair_table = table_create(
            "pairs",
            "label,base_us,new_us,change_us,change_percent,gate,low_percent,high_percent,"
            "per,base_steps,new_steps,base_set_aside,new_set_aside,base_kernels,new_kernels,"
            "base_step_source,new_step_source"),
        .pair_totals =
            table_create("pair_totals", "part,base_us,new_us,change_us,change_percent,label"),
        .steps = create_step_table()};
    struct diff diff = {.answer.title = "Base against new", .refusal = comparison.pairs.refusal};
    if (diff.refusal)
        return diff;
    comparison.pair_totals->has_labels = true;
    measure_pairs(&comparison, check_sides(jobs, &diff.warnings));
    array_append(&diff.warnings, &comparison.pairs.warnings);
    array_sort(&comparison.operators, larger_effect);
    add_tables(&diff.answer, &comparison);
    array_push(&diff.answer.tables, describe_sides(jobs));
    const struct pair_change *worst = comparison.worst;
    diff.metric = worst->basis == BASIS_STEP ? "step_us"
                  : comparison.of_tuning     ? "duration_us"
                                             : "kernel_us";
    diff.per = unit_of(worst);
    diff.base_us = worst->totals[PART_GATED][BASE];
    diff.new_us = worst->totals[PART_GATED][NEW];
    diff.change_percent = gated_percent(worst);
    diff.low_percent = interval_percent(worst->ratio.low);
    diff.high_percent = interval_percent(worst->ratio.high);
    diff.limit_is_in_interval = diff.low_percent < gates.whole && gates.whole < diff.high_percent;
    diff.rank = worst->pair->rank;
    diff.label = worst->pair->label;
    diff.worst_pair = array_index(&comparison.changes, worst);
    write_verdict(&diff, &comparison);
    return diff;
}
