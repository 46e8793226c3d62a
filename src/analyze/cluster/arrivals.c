/* A collective ends on all ranks together, so the rank that came last spent the least time in it.
 * This needs no common clock. */
#include "analyze/cluster/members.h"

/* One collective, among the ranks of one stage. */
struct meeting {
    uint32_t ranks, last;
    double shortest, total;
};

struct meetings {
    struct interner ids;
    ARRAY(struct meeting) list;
};

static uint32_t attend(struct meetings *meetings, const struct member *member, uint32_t place,
                       const struct rank_arrival *arrival)
{
    const uint32_t identity[] = {member->stage, arrival->group, arrival->name};
    uint32_t id = intern(&meetings->ids, identity, sizeof identity);
    struct meeting *meeting =
        interned_element(id, &meetings->list, (struct meeting){.shortest = INFINITY});
    meeting->ranks++;
    meeting->total += arrival->duration_us;
    if (arrival->duration_us < meeting->shortest) {
        meeting->shortest = arrival->duration_us;
        meeting->last = place;
    }
    return id;
}

struct sample {
    double count, delay;
};

/* A summary holds a sample of each group's collectives, which is scaled up to all of them. */
static void count_delays(const struct cluster *cluster, struct member *member,
                         const struct meetings *meetings, const uint32_t *attended)
{
    const struct rank *rank = member->rank;
    ARRAY(struct sample) samples = {0};
    struct map sample_of_group = {0};
    for (uint32_t i = 0; i < rank->arrivals.count; i++) {
        const struct meeting *meeting = &meetings->list.at[attended[i]];
        if (meeting->ranks < 2)
            continue;
        struct sample *sample =
            map_element(&sample_of_group, rank->arrivals.at[i].group, &samples, (struct sample){0});
        double others = (meeting->total - meeting->shortest) / (meeting->ranks - 1);
        member->collectives++;
        sample->count++;
        if (&cluster->members.at[meeting->last] == member &&
            others - meeting->shortest > cluster->threshold * others) {
            member->arrived_last++;
            sample->delay += others - meeting->shortest;
        }
    }
    member->delay_us = member->collectives ? 0 : NAN;
    array_each (group, &rank->groups) {
        uint32_t place = map_get(&sample_of_group, group->group);
        if (place < samples.count)
            member->delay_us += samples.at[place].delay * group->count / samples.at[place].count /
                                MAX(rank->steps.count, 1);
    }
    map_release(&sample_of_group);
    array_release(&samples);
}

void compare_arrivals(struct cluster *cluster)
{
    struct meetings meetings = {0};
    index_array attended = {0};
    array_each (member, &cluster->members)
        array_each (arrival, &member->rank->arrivals)
            array_push(&attended,
                       attend(&meetings, member, array_index(&cluster->members, member), arrival));
    array_push(&attended, NO_INDEX); /* so that there is an array to point into */
    const uint32_t *next = attended.at;
    array_each (member, &cluster->members) {
        count_delays(cluster, member, &meetings, next);
        next += member->rank->arrivals.count;
    }
}
