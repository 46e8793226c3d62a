/* x * rsqrt(mean(x^2) + eps) * weight */
#include "analyze/advise/rule.h"
#include "analyze/advise/walk.h"

static bool take_square(struct kernel_walk *walk)
{
    if (!take_previous(walk, ROLE_POWER | ROLE_MUL))
        return false;
    struct kernel_walk centred = *walk; /* which makes it a variance */
    return !(take_previous(&centred, ROLE_SUB) && take_previous(&centred, ROLE_MEAN));
}

/* Without an epsilon, a root of a mean square is more likely a loss or a statistic. */
static bool take_division(struct kernel_walk *walk)
{
    bool has_epsilon = take_next(walk, ROLE_ADD);
    if (take_next(walk, has_epsilon ? ROLE_RSQRT | ROLE_POWER : ROLE_RSQRT))
        return take_next(walk, ROLE_MUL);
    if (!take_next(walk, ROLE_SQRT) || !(has_epsilon || take_next(walk, ROLE_ADD)) ||
        !take_next(walk, ROLE_DIV))
        return false;
    struct kernel_walk reciprocal = *walk; /* then x and the weight both follow */
    take_next(&reciprocal, ROLE_SCALE);
    take_next(&reciprocal, ROLE_MUL);
    struct kernel_walk weighted = reciprocal;
    if (take_next(&weighted, ROLE_MUL))
        *walk = reciprocal;
    return true;
}

static bool match(struct kernel_walk *walk)
{
    if (walk->first->role == ROLE_SUM && !take_next(walk, ROLES_OF_PRODUCT | ROLE_DIV))
        return false;
    if (!take_square(walk) || !take_division(walk))
        return false;
    bool is_widened = take_adjacent_previous(walk, ROLE_CAST);
    struct kernel_walk weighted = *walk;
    take_next(&weighted, ROLE_ADD); /* as in 1 + weight */
    if (take_next(&weighted, ROLE_MUL))
        *walk = weighted;
    walk->result = walk->last;
    if (is_widened && walk->last[-1].role != ROLE_CAST)
        take_adjacent_next(walk, ROLE_CAST);
    return true;
}

const struct advice_rule UNFUSED_RMS_NORM_RULE = {
    .name = "unfused-rms-norm",
    .title = "RMSNorm runs as separate kernels",
    .remedy = "Call torch_npu.npu_rms_norm(x, weight, epsilon)[0], or torch_npu.npu_add_rms_norm "
              "to take in the residual's addition too.",
    .subject = OF_KERNELS,
    .check = claim_sequences,
    .roles = ROLE_MEAN | ROLE_SUM,
    .match = match,
};
