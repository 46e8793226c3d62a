/* The host waits for the device within a step, which then has nothing queued. */
#include "analyze/advise/rule.h"
#include "base/sort.h"

DEFINE_ORDER(ends_sooner, struct gap, a->span.end < b->span.end)

/* A wait between two steps is how a program times them, or reads its loss. */
static bool is_inside_step(const struct ledger *ledger, const struct gap *gap)
{
    const struct device *device = ledger->device;
    uint32_t step = step_at(&device->numbered_steps, gap->span.start - 1);
    return !device->numbered_steps.count || (step != NO_INDEX && gap->next_task != NO_INDEX &&
                                             device->tasks.at[gap->next_task].step == step);
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list waits = spans_of_calls(
        ledger, "SynchronizeStream", "SynchronizeStreamWithTimeout", "StreamSynchronize",
        "SynchronizeDevice", "SynchronizeDeviceWithTimeout", "DeviceSynchronize",
        "SynchronizeEvent", "SynchronizeEventWithTimeout", "EventSynchronize");
    interval_list drained = {0};
    array_each (wait, &waits) {
        const struct gap key = {.span = *wait};
        size_t next = array_rank(&ledger->gaps, &key, ends_sooner);
        if (next == ledger->gaps.count)
            continue;
        /* A call that found the device idle already did not empty its queue. */
        const struct gap *gap = &ledger->gaps.at[next];
        if (wait->start <= gap->span.start && gap->span.start <= wait->end &&
            is_inside_step(ledger, gap))
            array_push(&drained, gap->span);
    }
    claim_idle(ledger, tally, &drained);
    return !tally->count
               ? NULL
               : format_text("After %s, the device is idle for %s in all before its next work.",
                             counted((double)tally->count, "synchronization"),
                             rough_ns(tally->time));
}

const struct advice_rule SYNCHRONIZATION_RULE = {
    .name = "synchronization",
    .title = "The host waits for the device inside steps",
    .remedy = "Move .item(), .cpu(), printing, nonzero() and torch.npu.synchronize() out of the "
              "step, or to its end. Unset ASCEND_LAUNCH_BLOCKING.",
    .subject = OF_HOST,
    .needs = HAS_CALLS,
    .may_be_intended = true,
    .check = check,
};
