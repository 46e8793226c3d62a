/* Each rank's times, by step and on average, beside those of its peers. */
#include "analyze/cluster/members.h"

/* One step of one stage. */
struct round {
    double_list times[SHARES];
    double typical[SHARES];
    uint32_t ranks;
};

struct rounds {
    struct interner ids;
    ARRAY(struct round) list;
};

static struct round *round_of(struct rounds *rounds, const struct member *member,
                              const struct rank_step *step)
{
    const int64_t identity[] = {member->stage, step->number};
    uint32_t id = intern(&rounds->ids, identity, sizeof identity);
    return interned_element(id, &rounds->list, (struct round){0});
}

/* A capture without steps is one. It cannot be compared if damage has shortened it. */
static const struct rank_step *steps_of(const struct cluster *cluster, const struct member *member,
                                        uint32_t *count)
{
    const struct rank *rank = member->rank;
    bool by_step = cluster->stages.at[member->stage].by_step;
    *count = member->does_unlike_work ? 0
             : by_step                ? rank->steps.count
                                      : step_duration(&rank->whole) > 0 && !rank->is_partial;
    return by_step ? rank->steps.at : &rank->whole;
}

enum { FEWEST_STEPS_TO_TRIM = 5 };

/* The steps of one rank that may count. */
struct chosen_steps {
    ARRAY(const struct rank_step *) steps;
    struct step_series series;
};

/* Marked steps count if all peers have them. Inferred ones are numbered from each capture's start,
 * so all count, but for the last where lengths differ: it lacks the idle time after it. */
static struct chosen_steps choose_steps(const struct cluster *cluster, const struct member *member,
                                        struct rounds *rounds)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    struct chosen_steps chosen = {0};
    uint32_t count, common = 0;
    const struct rank_step *steps = steps_of(cluster, member, &count);
    count -= stage->lengths_differ && count > 1;
    for (uint32_t i = 0; i < count && !stage->lengths_differ; i++)
        common += round_of(rounds, member, &steps[i])->ranks >= stage->comparable;
    for (uint32_t i = 0; i < count; i++) {
        if (common && round_of(rounds, member, &steps[i])->ranks < stage->comparable)
            continue;
        array_push(&chosen.steps, &steps[i]);
        array_push(
            &chosen.series.steps,
            (struct timed_step){.time = steps[i].time[SHARE_COMPUTING] + steps[i].time[SHARE_IDLE],
                                .whole = step_duration(&steps[i]),
                                .kernels = steps[i].kernels});
    }
    if (!common || common >= FEWEST_STEPS_TO_TRIM)
        find_unsteady_steps(&chosen.series);
    return chosen;
}

static void average(struct member *member, const struct chosen_steps *chosen)
{
    double squares[SHARES] = {0};
    for (uint32_t i = 0; i < chosen->steps.count; i++) {
        const struct rank_step *step = chosen->steps.at[i];
        if (chosen->series.steps.at[i].kind != STEP_STEADY)
            continue;
        member->steps++;
        for (enum share share = 0; share < SHARES; share++) {
            double from_mean = step->time[share] - member->mean[share];
            member->mean[share] += from_mean / member->steps;
            squares[share] += from_mean * (step->time[share] - member->mean[share]);
        }
    }
    member->set_aside = chosen->steps.count - member->steps;
    for (enum share share = 0; share < SHARES; share++) {
        member->mean[share] = member->steps ? member->mean[share] : NAN;
        member->deviation[share] =
            member->steps > 1 ? sqrt(squares[share] / (member->steps - 1)) : NAN;
    }
}

/* A rank that stalls more often than its peers is slow, and its stalls count. */
static void average_stage(struct cluster *cluster, const struct stage *stage, struct rounds *rounds)
{
    struct chosen_steps *all = memory_zeroed(stage->members.count, sizeof *all);
    double strays = 0, steps = 0;
    for (uint32_t i = 0; i < stage->members.count; i++) {
        all[i] = choose_steps(cluster, &cluster->members.at[stage->members.at[i]], rounds);
        strays += all[i].series.strays;
        steps += all[i].steps.count;
    }
    for (uint32_t i = 0; i < stage->members.count; i++) {
        struct step_series *series = &all[i].series;
        if (strays_more_often(series, strays - series->strays, steps - series->steps.count))
            keep_strays(series);
        average(&cluster->members.at[stage->members.at[i]], &all[i]);
        array_release(&all[i].steps);
        array_release(&series->steps);
    }
    memory_release(all);
}

static void find_typical(const struct member *members, struct stage *stage)
{
    double_list values = {0};
    for (enum share share = 0; share <= SHARES; share++) {
        values.count = 0;
        for (uint32_t i = 0; i < stage->members.count; i++) {
            const double *mean = members[stage->members.at[i]].mean;
            array_push(&values, share < SHARES ? mean[share]
                                               : mean[SHARE_COMPUTING] + mean[SHARE_COMMUNICATION] +
                                                     mean[SHARE_IDLE]);
        }
        *(share < SHARES ? &stage->typical[share] : &stage->step_us) = low_median(&values);
    }
    array_release(&values);
}

static void add_rows(struct table *table, const struct cluster *cluster,
                     const struct member *member, struct rounds *rounds)
{
    static const enum share ORDER[] = {SHARE_COMPUTING, SHARE_COMMUNICATION, SHARE_WAITING,
                                       SHARE_IDLE};
    uint32_t count;
    const struct rank_step *steps = steps_of(cluster, member, &count);
    for (const struct rank_step *step = steps; step < steps + count; step++) {
        const double *typical = round_of(rounds, member, step)->typical;
        add_integer(table, member->rank->number);
        add_known(table, step->number);
        add_integer(table, member->stage);
        for (size_t i = 0; i < SHARES; i++)
            add_real(table, step->time[ORDER[i]], 3);
        for (size_t i = 0; i < SHARES; i++)
            add_real(table, percent_of(step->time[ORDER[i]] - typical[ORDER[i]], typical[ORDER[i]]),
                     2);
    }
}

struct table *measure_members(struct cluster *cluster)
{
    struct rounds rounds = {0};
    array_each (member, &cluster->members) {
        uint32_t count;
        const struct rank_step *steps = steps_of(cluster, member, &count);
        cluster->stages.at[member->stage].comparable += count > 0;
        for (const struct rank_step *step = steps; step < steps + count; step++) {
            struct round *round = round_of(&rounds, member, step);
            round->ranks++;
            for (enum share share = 0; share < SHARES; share++)
                array_push(&round->times[share], step->time[share]);
        }
    }
    array_each (round, &rounds.list) {
        for (enum share share = 0; share < SHARES; share++) {
            round->typical[share] = low_median(&round->times[share]);
            array_release(&round->times[share]);
        }
    }
    struct table *table = table_create(
        "steps",
        "rank,step,stage,computing_us,communication_us,waiting_us,free_us,"
        "computing_diff_percent,communication_diff_percent,waiting_diff_percent,free_diff_percent");
    array_each (member, &cluster->members)
        add_rows(table, cluster, member, &rounds);
    for (uint32_t i = 0; cluster->members.at && i < cluster->stages.count; i++) {
        average_stage(cluster, &cluster->stages.at[i], &rounds);
        find_typical(cluster->members.at, &cluster->stages.at[i]);
    }
    return table;
}
