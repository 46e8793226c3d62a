/* Operators that the AI Cores have no kernel for, with these types. */
#include "analyze/advise/rule.h"
#include "analyze/kernel_types.h"

enum { LEAST_NS = 20000 };

/* PyPTO's kernels keep the AI CPU busy with handing out work to the cores. */
static bool only_schedules(const struct profile *profile, const struct kernel *kernel)
{
    return kernel->flags & KERNEL_SCHEDULES ||
           starts_with(profile_text(profile, kernel->name), "PYPTO_");
}

static double judge(const struct ledger *ledger, const struct ledger_run *run)
{
    if (time_of_run(ledger, run) < LEAST_NS || run->role == ROLE_NEXT_BATCH ||
        only_schedules(ledger->profile, kernel_of_run(ledger, run)))
        return 0;
    const char *core = kernel_core(ledger->profile, task_of_run(ledger, run));
    return core && same_text(core, "AI_CPU");
}

static const char *obstacle(const struct ledger *ledger)
{
    return array_find(run, &ledger->runs, kernel_core(ledger->profile, task_of_run(ledger, run)))
               ? NULL
               : describe_lack(ledger->profile, HAS_TYPES);
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const struct profile *profile = ledger->profile;
    const struct ledger_run *worst = claim_kernels(ledger, tally, judge);
    struct buffer types = {0};
    if (!worst)
        return NULL;
    put_tensors(&types, &profile->texts,
                tensors_of(&profile->tensors, kernel_of_run(ledger, worst)->inputs), TENSOR_TYPE);
    return format_text("%s on the AI CPU %s. Most goes to %s%s%s.",
                       counted((double)tally->count, "kernel"), kernel_time_taken(ledger, tally),
                       describe_run(ledger, worst), types.size ? ", of " : "", buffer_text(&types));
}

const struct advice_rule AI_CPU_FALLBACK_RULE = {
    .name = "ai-cpu-fallback",
    .title = "Operators fall back to the AI CPU",
    .remedy =
        "Give them types that the AI Cores take, such as float32 for float64 and int32 for int64. "
        "Replace indexing by a mask with torch.where, and by a list with index_select.",
    .subject = OF_KERNELS,
    .obstacle = obstacle,
    .check = check,
};
