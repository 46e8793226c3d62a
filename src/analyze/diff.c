#include "analyze/diff.h"

#include <inttypes.h>

#include "analyze/first_baselines.h"
#include "base/sort.h"
#include "base/words.h"

enum side { BASE, NEW, SIDES };

/* Times and counts are for one step where both sides have steps. */
struct change {
    text_id name, shape;
    bool is_collective, fails;
    int64_t rank;
    double count[SIDES], time[SIDES], whole_us;
};

typedef ARRAY(struct change) change_list;

enum { GATED = SHARE_IDLE + 1, KERNELS, TOTALS };

/* One rank's two ranks, or the means of two jobs whose ranks do not match. */
struct pairing {
    int64_t rank;
    double totals[TOTALS][SIDES];
    change_list changes;
    struct map change_of_key[2]; /* kernels and collectives */
};

struct method {
    bool by_step, by_shape, of_tuning;
    bool by_iteration; /* some steps are inferred, and kernel time is gated as it is without any */
    bool with_outside_idle; /* one side cannot tell start-up and teardown from the rest */
    struct gates gates;
};

static bool gates_step_time(const struct method *method)
{
    return method->by_step && !method->by_iteration;
}

static double growth(const double time[SIDES])
{
    const double noise_of_sums = 1e-7;
    return fabs(time[NEW] - time[BASE]) < noise_of_sums ? 0 : time[NEW] - time[BASE];
}

static double percent(const double time[SIDES])
{
    return time[BASE] > 0 ? 100 * growth(time) / time[BASE] : time[NEW] > 0 ? INFINITY : 0;
}

static void add_rank(struct pairing *pairing, const struct method *method, enum side side,
                     const struct rank *rank, double weight)
{
    weight /= method->by_step ? rank->steps.count : 1;
    for (uint32_t i = 0; i < (method->by_step ? rank->steps.count : 1); i++) {
        const struct rank_step *step = method->by_step ? &rank->steps.at[i] : &rank->whole;
        for (enum share share = 0; share <= SHARE_IDLE; share++)
            pairing->totals[share][side] += step->time[share] * weight;
        if (gates_step_time(method))
            pairing->totals[GATED][side] += step_duration(step) * weight;
    }
    if (!gates_step_time(method))
        pairing->totals[GATED][side] += rank->kernel_us * weight;
    if (method->with_outside_idle && !method->by_step)
        pairing->totals[SHARE_IDLE][side] += rank->outside_idle_us * weight;
    pairing->totals[KERNELS][side] += rank->kernel_us * weight;
    array_each (op, &rank->operators) {
        text_id shape = method->by_shape ? op->shape : TEXT_NA;
        struct change *change =
            map_element(&pairing->change_of_key[op->is_collective], pair_key(op->name, shape),
                        &pairing->changes,
                        (struct change){op->name, shape, op->is_collective, .rank = pairing->rank});
        change->count[side] += op->count * weight;
        change->time[side] += op->total_us * weight;
    }
}

static void allow_for_clock_offset(struct pairing *pairing, const struct rank *base,
                                   const struct rank *new)
{
    if (base->is_first_baseline == new->is_first_baseline)
        return;
    enum side today = base->is_first_baseline ? NEW : BASE;
    double *idle = pairing->totals[SHARE_IDLE];
    double moved = idle_from_clock_offset(today == NEW ? new : base, idle[today] - idle[!today]);
    idle[today] -= moved;
    pairing->totals[GATED][today] -= moved;
}

/* A new shape of a known operator is judged by all its shapes together. A collective's time is
 * mostly waiting for others, and is not judged. */
static void gate_operators(struct pairing *pairing, struct gates gates)
{
    change_list names = {0};
    struct map place_of_name = {0};
    array_each (change, &pairing->changes) {
        struct change *all = map_element(&place_of_name, change->name, &names, (struct change){0});
        all->time[BASE] += change->time[BASE];
        all->time[NEW] += change->time[NEW];
    }
    array_each (change, &pairing->changes) {
        uint32_t name = map_get(&place_of_name, change->name);
        const double *time =
            change->count[BASE] <= 0 && name < names.count ? names.at[name].time : change->time;
        change->whole_us = pairing->totals[GATED][BASE];
        change->fails = !change->is_collective && percent(time) > gates.single_operator &&
                        100 * growth(time) > gates.noise_floor * change->whole_us;
    }
    map_release(&place_of_name);
    array_release(&names);
}

struct comparison {
    struct method method;
    struct pairing worst;  /* without its changes */
    struct pairing merged; /* each operator on the rank where it grew most */
    uint32_t pairings;
};

static void take_pairing(struct comparison *comparison, struct pairing *pairing)
{
    gate_operators(pairing, comparison->method.gates);
    if (!comparison->pairings++ ||
        percent(pairing->totals[GATED]) > percent(comparison->worst.totals[GATED]))
        comparison->worst = *pairing;
    struct pairing *merged = &comparison->merged;
    array_each (change, &pairing->changes) {
        struct change *kept =
            map_element(&merged->change_of_key[change->is_collective],
                        pair_key(change->name, change->shape), &merged->changes, *change);
        if (change->fails != kept->fails ? change->fails
                                         : growth(change->time) > growth(kept->time))
            *kept = *change;
    }
    array_release(&pairing->changes);
    map_release(&pairing->change_of_key[0]);
    map_release(&pairing->change_of_key[1]);
}

static void pair_ranks(struct comparison *comparison, const rank_list *sides[SIDES],
                       name_list *warnings)
{
    const rank_list *base = sides[BASE], *new = sides[NEW];
    for (uint32_t i = 0, j = 0; i < base->count && j < new->count;) {
        int64_t was = base->at[i].number, is = new->at[j].number;
        if (was == is) {
            struct pairing pairing = {
                .rank = base->at[i].number_is_made_up && base->count == 1 ? NO_RANK : was};
            add_rank(&pairing, &comparison->method, BASE, &base->at[i], 1);
            add_rank(&pairing, &comparison->method, NEW, &new->at[j], 1);
            if (gates_step_time(&comparison->method))
                allow_for_clock_offset(&pairing, &base->at[i], &new->at[j]);
            take_pairing(comparison, &pairing);
        }
        i += was <= is;
        j += is <= was;
    }
    if (comparison->pairings < MAX(base->count, new->count) && base->count + new->count > 2)
        say(warnings, "the sides have other ranks (%u and %u, %u in common), so %s", base->count,
            new->count, comparison->pairings,
            comparison->pairings ? "only those in common are compared"
                                 : "their means are compared");
    if (comparison->pairings)
        return;
    struct pairing means = {.rank = NO_RANK};
    for (enum side side = 0; side < SIDES; side++)
        array_each (rank, sides[side])
            add_rank(&means, &comparison->method, side, rank, 1.0 / sides[side]->count);
    take_pairing(comparison, &means);
}

static struct method choose_method(const rank_list *sides[SIDES], const struct texts *texts,
                                   name_list *warnings)
{
    bool stepped[SIDES] = {true, true}, shaped[SIDES] = {false, false};
    double launches[SIDES] = {0, 0};
    bool with_outside_idle = false, inferred = false;
    for (enum side side = 0; side < SIDES; side++) {
        array_each (rank, sides[side]) {
            stepped[side] &= rank->steps.count > 0;
            inferred |= rank->has_inferred_steps;
            with_outside_idle |= rank->is_first_baseline || rank->source == FROM_FRAMEWORK_FILES;
            array_each (op, &rank->operators) {
                shaped[side] |= op->shape != TEXT_NA;
                launches[side] += op->count;
            }
        }
    }
    const struct rank *base = sides[BASE]->at, *new = sides[NEW]->at;
    if (base->chip != new->chip && base->chip != TEXT_NA &&new->chip != TEXT_NA)
        say(warnings,
            "the sides cannot be compared fairly: the base ran on %s "
            "and the new one on another chip, %s",
            text_of(texts, base->chip), text_of(texts, new->chip));
    if (base->level != new->level && MIN(base->level, new->level) >= 0)
        say(warnings,
            "the sides cannot be compared fairly: only the %s one was profiled at level 0, "
            "which has less overhead and no shapes",
            base->level ? "new" : "base");
    if (stepped[BASE] != stepped[NEW] && !(inferred && launches[BASE] == launches[NEW]))
        say(warnings, "only the %s side has steps, so total kernel time is compared",
            stepped[BASE] ? "base" : "new");
    if (base->window != new->window)
        array_push(warnings, "the sides cover different windows of their captures");
    bool by_step = stepped[BASE] && stepped[NEW];
    enum side first = base->is_first_baseline ? BASE : NEW;
    if (by_step && base->is_first_baseline != new->is_first_baseline &&
        !steps_match_first_rule(sides[first], sides[!first])) {
        by_step = false;
        say(warnings,
            "an earlier version saved the %s side, with steps that do "
            "not hold the same work, so total kernel time is "
            "compared; save it again to compare steps",
            first == BASE ? "base" : "new");
    }
    return (struct method){.by_step = by_step,
                           .by_iteration = by_step && inferred,
                           .by_shape = shaped[BASE] && shaped[NEW],
                           .of_tuning = base->source == FROM_TUNING,
                           .with_outside_idle = with_outside_idle};
}

DEFINE_ORDER(larger_effect, struct change, fabs(growth(a->time)) > fabs(growth(b->time)))

static void add_times(struct table *table, const double time[SIDES])
{
    add_real(table, time[BASE], 3);
    add_real(table, time[NEW], 3);
    add_real(table, growth(time), 3);
    add_real(table, percent(time), 2);
}

static void add_change(struct table *table, const struct texts *texts, const struct change *change)
{
    add_text(table, text_of(texts, change->name));
    add_text(table, change->shape == TEXT_NA ? "" : text_of(texts, change->shape));
    add_text(table, change->count[BASE] <= 0   ? "new"
                    : change->count[NEW] <= 0  ? "vanished"
                    : growth(change->time) > 0 ? "slower"
                    : growth(change->time) < 0 ? "faster"
                                               : "same");
    add_times(table, change->time);
    add_real(table, 100 * growth(change->time) / change->whole_us, 2);
    add_real(table, change->count[BASE], 2);
    add_real(table, change->count[NEW], 2);
    add_known(table, change->rank);
    add_text(table, change->is_collective ? "collective" : "kernel");
    add_text(table, change->fails ? "failed" : "");
}

/* Kernels come first: a collective mostly grows because another rank's kernels did. */
static void name_culprits(struct diff *diff, const change_list *changes, const struct texts *texts,
                          bool whole_fails)
{
    enum { MOST_NAMED = 5 };
    double least = (diff->new_us - diff->base_us) / 100; /* smaller changes are not the cause */
    struct map named = {0};
    struct buffer line = {0};
    for (int collectives = 0; collectives < 2; collectives++) {
        array_each (change, changes) {
            bool is_cause =
                whole_fails && growth(change->time) > least && diff->culprits.count < MOST_NAMED;
            if (change->is_collective != collectives || !(is_cause || change->fails) ||
                map_put(&named, change->name, 0) != NO_INDEX)
                continue;
            array_push(&diff->culprits, text_of(texts, change->name));
            if (diff->culprits.count <= MOST_NAMED)
                put_format(&line, "%s%s (%+.3f us)", line.size ? ", " : "",
                           text_of(texts, change->name), growth(change->time));
        }
    }
    if (diff->culprits.count > MOST_NAMED)
        put_format(&line, " and %u more", diff->culprits.count - MOST_NAMED);
    if (line.size)
        say(&diff->answer.verdict, "Culprits: %s.", buffer_text(&line));
}

static void write_verdict(struct diff *diff, const struct comparison *comparison,
                          const struct texts *texts)
{
    const struct method *method = &comparison->method;
    const double(*totals)[SIDES] = comparison->worst.totals;
    name_list *verdict = &diff->answer.verdict;
    uint32_t failing = 0;
    array_each (change, &comparison->merged.changes)
        failing += change->fails;
    bool whole_fails = diff->change_percent > method->gates.whole;
    diff->failed = whole_fails || failing;
    say(verdict, "%s%s went from %.3f to %.3f us (%+.2f%%)%s%s.",
        diff->failed                                                         ? "FAIL: "
        : isnan(method->gates.whole) && isnan(method->gates.single_operator) ? ""
                                                                             : "PASS: ",
        method->by_iteration ? "Kernel time per inferred iteration"
        : method->by_step    ? "Time per step"
        : method->of_tuning  ? "Duration"
                             : "Total kernel time",
        diff->base_us, diff->new_us, diff->change_percent,
        comparison->pairings > 1
            ? format_text(" on rank %" PRId64 ", the worst of %u", diff->rank, comparison->pairings)
            : "",
        isnan(method->gates.whole) ? "" : format_text("; the limit is %+g%%", method->gates.whole));
    if (failing)
        say(verdict, "%s grew by more than %g%%.", counted(failing, "operator"),
            method->gates.single_operator);
    if (whole_fails && gates_step_time(method) &&
        2 * growth(totals[SHARE_IDLE]) > growth(totals[GATED]))
        array_push(verdict,
                   "Most of the growth is idle time, so look at the host before the kernels.");
    name_culprits(diff, &comparison->merged.changes, texts, whole_fails);
    array_each (warning, &diff->warnings)
        say(verdict, "Warning: %s.", *warning);
}

struct diff compare_jobs(const struct job *base, const struct job *new, struct gates gates)
{
    static const char *const PARTS[TOTALS] = {"computing", "exposed communication", "idle", "step",
                                              "kernels"};
    const rank_list *sides[SIDES] = {&base->ranks, &new->ranks};
    struct diff diff = {.answer.title = "Base against new"};
    struct comparison comparison = {.method = choose_method(sides, base->texts, &diff.warnings)};
    const struct method *method = &comparison.method;
    comparison.method.gates = gates;
    pair_ranks(&comparison, sides, &diff.warnings);
    array_sort(&comparison.merged.changes, larger_effect);
    struct table *operators =
        add_table(&diff.answer, "operators", method->by_step ? "Operators, per step" : "Operators",
                  "name,shape,status,base_us,new_us,change_us,change_percent,effect_percent,base_"
                  "count,new_count,rank,kind,gate");
    operators->columns_shown = comparison.pairings > 1 ? 11 : 10;
    array_each (change, &comparison.merged.changes)
        add_change(operators, base->texts, change);
    struct table *totals =
        add_table(&diff.answer, "totals", method->by_step ? "Totals, per step" : "Totals",
                  "part,base_us,new_us,change_us,change_percent");
    for (size_t part = 0; part < TOTALS && !method->of_tuning; part++) {
        if (part == GATED && !gates_step_time(method))
            continue;
        add_text(totals, PARTS[part]);
        add_times(totals, comparison.worst.totals[part]);
    }
    diff.metric = gates_step_time(method) ? "step_us"
                  : method->of_tuning     ? "duration_us"
                                          : "kernel_us";
    diff.base_us = comparison.worst.totals[GATED][BASE];
    diff.new_us = comparison.worst.totals[GATED][NEW];
    diff.change_percent = percent(comparison.worst.totals[GATED]);
    diff.rank = comparison.worst.rank;
    write_verdict(&diff, &comparison, base->texts);
    return diff;
}
