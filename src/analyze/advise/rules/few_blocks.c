/* Long kernels that are split into too few blocks to fill the cores. */
#include <math.h>

#include "analyze/advise/rule.h"
#include "analyze/kernel_types.h"

enum { LEAST_NS = 50000, FEWEST_A2_CUBES = 20 };

/* Exported files name no chip, but their peaks are known only for an Atlas A2. */
static uint32_t cores_of(const struct ledger *ledger, enum core_kind kind)
{
    uint32_t known = ledger->device->setup->cores[kind];
    return known || isnan(ledger->peaks.vector_flops) ? known
           : kind == CORE_CUBE                        ? FEWEST_A2_CUBES
                                                      : 2 * FEWEST_A2_CUBES;
}

static uint32_t cores_for(const struct ledger *ledger, const struct ledger_run *run)
{
    const char *core = kernel_core(ledger->profile, task_of_run(ledger, run));
    if (core && (same_text(core, "AI_VECTOR_CORE") || same_text(core, "MIX_AIV")))
        return cores_of(ledger, CORE_VECTOR);
    return core && (same_text(core, "AI_CORE") || same_text(core, "MIX_AIC"))
               ? cores_of(ledger, CORE_CUBE)
               : 0;
}

static double judge(const struct ledger *ledger, const struct ledger_run *run)
{
    uint32_t blocks = kernel_of_run(ledger, run)->blocks;
    if (!blocks || time_of_run(ledger, run) < LEAST_NS)
        return 0;
    uint32_t cores = cores_for(ledger, run);
    return blocks > cores / 2
               ? 0
               : 1 - fmin(1, fmax((double)blocks / cores, share_needed(ledger, run)));
}

static const char *obstacle(const struct ledger *ledger)
{
    return cores_of(ledger, CORE_CUBE) ? NULL : "the chip is not known (use the raw capture)";
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const struct ledger_run *worst = claim_kernels(ledger, tally, judge);
    return !worst
               ? NULL
               : format_text(
                     "%s on at most half of the cores %s. Most goes to %s, with %s for %s%u cores.",
                     counted((double)tally->count, "kernel"), kernel_time_taken(ledger, tally),
                     describe_run(ledger, worst),
                     counted(kernel_of_run(ledger, worst)->blocks, "block"),
                     ledger->device->setup->cores[CORE_CUBE] ? "" : "at least ",
                     cores_for(ledger, worst));
}

const struct advice_rule FEW_BLOCKS_RULE = {
    .name = "few-blocks",
    .title = "Long kernels leave most cores unused",
    .remedy = "Give the operator more rows to split, by batching its calls. In a kernel of your "
              "own, raise the tiling's block count (SetBlockDim).",
    .subject = OF_KERNELS,
    .needs = HAS_TYPES,
    .obstacle = obstacle,
    .check = check,
};
