/* Peers are the ranks of one pipeline stage, since stages do different work. */
#include "analyze/cluster/members.h"

enum { MOST_INFERRED_STAGES = 128 };

struct load {
    text_id name;
    double count, time;
};

/* What a rank does in a step, by operator name. */
struct work {
    struct map place_of_name;
    ARRAY(struct load) loads;
    double time, counted_time; /* the second without loads that never ran */
};

/* Without kernels, its collectives stand in, each as long as any other. */
static struct work work_of(const struct rank *rank)
{
    struct work work = {0};
    bool has_kernels = rank->operators.count && !rank->operators.at[0].is_collective;
    double steps = MAX(rank->steps.count, 1);
    array_each (op, &rank->operators) {
        if (has_kernels && op->is_collective)
            continue;
        struct load *load = map_element(&work.place_of_name, op->name, &work.loads,
                                        (struct load){.name = op->name});
        bool in_steps = rank->steps.count;
        double count = op->count - (in_steps ? op->outside_count : 0);
        double time =
            (has_kernels ? op->total_us - (in_steps ? op->outside_us : 0) : count) / steps;
        load->count += count / steps;
        load->time += time;
        work.time += time;
    }
    array_each (load, &work.loads)
        work.counted_time += load->count > 0 ? load->time : 0;
    return work;
}

/* The larger share of either's time that goes to runs which the other does not make. Only `own`
 * is walked, so that one large rank does not slow the comparison of all others. */
static double difference(const struct work *own, const struct work *other)
{
    double own_surplus = own->counted_time, other_surplus = other->counted_time;
    array_each (load, &own->loads) {
        uint32_t place = map_get(&other->place_of_name, load->name);
        const struct load *twin = place == NO_INDEX ? NULL : &other->loads.at[place];
        double shared = twin ? MIN(load->count, twin->count) : 0;
        if (twin && shared > 0) {
            own_surplus -= load->time * (shared / load->count);
            other_surplus -= twin->time * (shared / twin->count);
        }
    }
    return fmax(own->time > 0 ? own_surplus / own->time : 0,
                other->time > 0 ? other_surplus / other->time : 0);
}

static void infer_stages(struct cluster *cluster)
{
    const double alike = 0.02;
    ARRAY(struct work) kinds = {0};
    array_each (member, &cluster->members) {
        struct work work = work_of(member->rank);
        for (member->stage = 0; member->stage < kinds.count; member->stage++)
            if (difference(&work, &kinds.at[member->stage]) <= alike)
                break;
        if (member->stage == kinds.count && kinds.count < MOST_INFERRED_STAGES) {
            array_push(&kinds, work);
        } else {
            map_release(&work.place_of_name);
            array_release(&work.loads);
        }
    }
}

void find_stages(struct cluster *cluster)
{
    bool all_stated = true, is_pipeline = false;
    struct map place_of_stage = {0};
    array_each (member, &cluster->members) {
        all_stated &= member->rank->placement.stage >= 0;
        is_pipeline |= member->rank->sends;
    }
    if (!all_stated && is_pipeline)
        infer_stages(cluster);
    array_each (member, &cluster->members) {
        uint64_t key = all_stated ? (uint64_t)member->rank->placement.stage : member->stage;
        struct stage *stage =
            map_element(&place_of_stage, key, &cluster->stages, (struct stage){0});
        member->stage = array_index(&cluster->stages, stage);
        array_push(&stage->members, array_index(&cluster->members, member));
    }
    if (cluster->stages.count > 1)
        cluster->stages_from = all_stated ? "the metadata" : "the operators that each rank runs";
}
