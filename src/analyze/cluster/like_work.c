/* A rank that was profiled for longer computes for longer, and is not slow for that. */
#include "analyze/cluster/members.h"

/* Its kernels, or without those its collectives. */
static double count_work(const struct rank *rank)
{
    double counts[2] = {0};
    array_each (op, &rank->operators)
        counts[op->is_collective] += op->count;
    return counts[false] > 0 ? counts[false] : counts[true];
}

static double kernels_in_iteration(const struct rank *rank)
{
    double kernels = 0;
    array_each (step, &rank->steps)
        kernels += step->kernels;
    return kernels / rank->steps.count;
}

/* Marks those whose amount is further from the median than that share of it. */
static uint32_t mark_unlike(struct cluster *cluster, const struct stage *stage,
                            double (*amount_of)(const struct rank *), double tolerance)
{
    double_list amounts = {0};
    uint32_t unlike = 0;
    array_each (index, &stage->members) {
        double amount = amount_of(cluster->members.at[*index].rank);
        array_push(&amounts, amount > 0 ? amount : NAN);
    }
    double usual = low_median(&amounts);
    array_each (index, &stage->members) {
        struct member *member = &cluster->members.at[*index];
        double amount = amount_of(member->rank);
        member->does_unlike_work = amount > 0 && fabs(amount - usual) > tolerance * usual;
        unlike += member->does_unlike_work;
    }
    array_release(&amounts);
    return unlike;
}

static void settle_stage(struct cluster *cluster, struct stage *stage)
{
    const double between_captures = 0.02, between_iterations = 0.2;
    uint32_t marked = 0, inferred = 0, fewest = UINT32_MAX, most = 0, all = stage->members.count;
    array_each (index, &stage->members) {
        const struct rank *rank = cluster->members.at[*index].rank;
        marked += rank->steps.count && !rank->has_inferred_steps;
        inferred += rank->steps.count && rank->has_inferred_steps;
        fewest = MIN(fewest, rank->steps.count);
        most = MAX(most, rank->steps.count);
    }
    if (marked > 1 || marked == all) {
        stage->by_step = true;
        array_each (index, &stage->members) {
            struct member *member = &cluster->members.at[*index];
            member->does_unlike_work = member->rank->has_inferred_steps;
        }
        return;
    }
    stage->by_step =
        inferred == all &&
        (fewest == most || !mark_unlike(cluster, stage, kernels_in_iteration, between_iterations));
    stage->lengths_differ = stage->by_step && fewest < most;
    if (!stage->by_step)
        mark_unlike(cluster, stage, count_work, between_captures);
}

void find_like_work(struct cluster *cluster)
{
    array_each (stage, &cluster->stages)
        settle_stage(cluster, stage);
}
