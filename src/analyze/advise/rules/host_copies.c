/* The device computes nothing while data goes to the host or comes from it. */
#include "analyze/advise/rule.h"

static bool crosses_to_host(const struct profile *profile, const struct task *task)
{
    const struct copy *copy =
        launch_of(profile, task)->flags & LAUNCH_COPY ? copy_of(profile, task->launch) : NULL;
    const char *direction = copy ? term_name(COPY_DIRECTIONS, copy->direction) : NULL;
    return direction && strstr(direction, "host");
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans = spans_of_calls(ledger, "aclrtMemcpy", "aclrtMemcpy2d");
    for (uint32_t i = 0; ledger->profile->copies.count && i < ledger->device->tasks.count; i++) {
        const struct task *task = &ledger->device->tasks.at[i];
        if (crosses_to_host(ledger->profile, task))
            array_push(&spans, (struct interval){task->start, task_end(task)});
    }
    claim_idle(ledger, tally, &spans);
    return idle_during(tally, "copy");
}

const struct advice_rule HOST_COPIES_RULE = {
    .name = "host-copies",
    .title = "Copies between host and device hold up the step",
    .remedy = "Keep tensors on the device. Copy inputs from pinned memory with .to('npu', "
              "non_blocking=True), a step ahead and on a stream of their own.",
    .subject = OF_HOST,
    .needs = HAS_CALLS,
    .may_be_intended = true,
    .check = check,
};
