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
    return id == rounds->list.count ? array_add(&rounds->list, (struct round){0})
                                    : &rounds->list.at[id];
}

/* A capture without steps is one. It cannot be compared if damage has shortened it. */
static const struct rank_step *steps_of(const struct rank *rank, uint32_t *count)
{
    *count = rank->steps.count ? rank->steps.count
                               : step_duration(&rank->whole) > 0 && !rank->is_partial;
    return rank->steps.count ? rank->steps.at : &rank->whole;
}

/* Over the steps that at least `ranks` of its stage have. */
static void average(struct member *member, struct rounds *rounds, uint32_t ranks)
{
    uint32_t count;
    const struct rank_step *steps = steps_of(member->rank, &count);
    double squares[SHARES] = {0};
    memset(member->mean, 0, sizeof member->mean);
    for (const struct rank_step *step = steps; step < steps + count; step++) {
        if (round_of(rounds, member, step)->ranks < ranks)
            continue;
        member->steps++;
        for (enum share share = 0; share < SHARES; share++) {
            double from_mean = step->time[share] - member->mean[share];
            member->mean[share] += from_mean / member->steps;
            squares[share] += from_mean * (step->time[share] - member->mean[share]);
        }
    }
    for (enum share share = 0; share < SHARES; share++) {
        member->mean[share] = member->steps ? member->mean[share] : NAN;
        member->deviation[share] =
            member->steps > 1 ? sqrt(squares[share] / (member->steps - 1)) : NAN;
    }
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

static void add_rows(struct table *table, const struct member *member, struct rounds *rounds)
{
    static const enum share ORDER[] = {SHARE_COMPUTING, SHARE_COMMUNICATION, SHARE_WAITING,
                                       SHARE_IDLE};
    uint32_t count;
    const struct rank_step *steps = steps_of(member->rank, &count);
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
        const struct rank_step *steps = steps_of(member->rank, &count);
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
    array_each (member, &cluster->members) {
        average(member, &rounds, cluster->stages.at[member->stage].members.count);
        if (!member->steps)
            average(member, &rounds, 0);
        add_rows(table, member, &rounds);
    }
    for (uint32_t i = 0; cluster->members.at && i < cluster->stages.count; i++)
        find_typical(cluster->members.at, &cluster->stages.at[i]);
    return table;
}
