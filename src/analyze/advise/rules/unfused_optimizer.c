/* A long stretch of element-wise kernels that holds an update for each of many parameters. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

enum {
    LEAST_KERNELS = 24,
    LEAST_UPDATES = 8,
    ROLES_OF_UPDATE = ROLE_AXPY | ROLE_SQRT,
    ROLES_OF_ARITHMETIC = ROLES_OF_UPDATE | ROLES_OF_PRODUCT | ROLE_DIV | ROLE_ADD | ROLE_SUB |
                          ROLE_ADDCMUL | ROLE_POWER,
};

static bool match(struct kernel_walk *walk)
{
    struct kernel_walk earlier = *walk;
    unsigned updates = 1;
    while (take_previous(&earlier, ROLES_OF_ARITHMETIC))
        if (earlier.first->role & ROLES_OF_UPDATE) /* the stretch was tried from there */
            return false;
    while (take_adjacent_previous(walk, ROLES_OF_ARITHMETIC))
        continue;
    walk->result = walk->last;
    while (take_next(walk, ROLES_OF_ARITHMETIC)) {
        updates += (walk->last->role & ROLES_OF_UPDATE) != 0;
        if (walk->last->unclaimed > walk->result->unclaimed)
            walk->result = walk->last;
    }
    return updates >= LEAST_UPDATES && walk->last - walk->first + 1 >= LEAST_KERNELS;
}

const struct advice_rule UNFUSED_OPTIMIZER_RULE = {
    .name = "unfused-optimizer",
    .title = "The optimizer runs several kernels for each parameter",
    .remedy = "Use a fused optimizer, such as torch_npu.optim.NpuFusedAdamW, NpuFusedAdam or "
              "NpuFusedSGD.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLES_OF_UPDATE,
    .match = match,
};
