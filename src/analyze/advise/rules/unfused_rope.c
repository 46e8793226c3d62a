/* A rotary position embedding, in either of the ways to write one. Both join two halves. */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

enum { MOST_LEADING_GLUE = 4 };

/* The negation may be a product with -1, if the halves have just been cut. */
static bool take_negation(struct kernel_walk *walk)
{
    if (take_previous(walk, ROLE_NEG))
        return true;
    struct kernel_walk scaled = *walk;
    if (!take_previous(&scaled, ROLES_OF_PRODUCT) ||
        !(take_previous(&scaled, ROLE_SLICE) || walk_holds(&scaled, ROLE_SLICE)))
        return false;
    *walk = scaled;
    return true;
}

/* x * cos + cat(-x2, x1) * sin, with the first product before the join or after it. */
static bool take_rotated_half(struct kernel_walk *walk)
{
    unsigned products = 0;
    if (!take_negation(walk))
        return false;
    while (products < 2 && take_next(walk, ROLE_MUL))
        products++;
    if (take_next(walk, ROLE_ADDCMUL))
        products++;
    else if (!products || !take_next(walk, ROLE_ADD))
        return false;
    return products >= 2 || take_previous(walk, ROLE_MUL);
}

/* cat(x1 * cos - x2 * sin, x2 * cos + x1 * sin) */
static bool take_rotated_pairs(struct kernel_walk *walk)
{
    enum { PRODUCTS = 4, SUMS = 2 };
    unsigned products = 0;
    for (unsigned i = 0; i < PRODUCTS + SUMS; i++) {
        if (!take_previous(walk, i ? ROLE_MUL | ROLE_ADD | ROLE_SUB : ROLE_ADD | ROLE_SUB))
            return false;
        products += walk->first->role == ROLE_MUL;
    }
    return products == PRODUCTS && walk_holds(walk, ROLE_SUB) && walk_holds(walk, ROLE_ADD);
}

static bool match(struct kernel_walk *walk)
{
    struct kernel_walk half = *walk;
    if (take_rotated_half(&half))
        *walk = half;
    else if (!take_rotated_pairs(walk))
        return false;
    walk->result = walk->last;
    for (unsigned i = 0; i < MOST_LEADING_GLUE; i++)
        take_adjacent_previous(walk, ROLE_TRANSPOSE | ROLE_SLICE | ROLE_CAST);
    return true;
}

const struct advice_rule UNFUSED_ROPE_RULE = {
    .name = "unfused-rope",
    .title = "The rotary position embedding runs as separate kernels",
    .remedy = "Call torch_npu.npu_rotary_mul(x, cos, sin) for the query and for the key, before "
              "they are transposed.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLE_CONCAT,
    .match = match,
};
