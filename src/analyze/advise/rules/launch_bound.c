/* Many short gaps: the device finishes kernels faster than the host launches them. */
#include "analyze/advise/rule.h"

enum {
    LEAST_GAPS = 10,
    STRETCH = 20,                 /* gaps to look at */
    LONGEST_QUEUED_GAP_NS = 5000, /* between kernels that were launched in time */
    LAUNCH_LATENCY_NS = 10000,    /* from the host's call to the device's queue */
};

static bool waits_for_launch(const struct ledger *ledger, const struct gap *gap)
{
    const struct profile *profile = ledger->profile;
    if (!ledger->knows_launches)
        return span_length(gap->span) > LONGEST_QUEUED_GAP_NS;
    return gap->launch != NO_INDEX &&
           profile->launches.at[gap->launch].time - ledger->device->clock_offset >
               gap->span.start - LAUNCH_LATENCY_NS;
}

static struct interval densest_stretch(const interval_list *gaps)
{
    struct interval best = NO_SPAN;
    double most = 0, idle = 0;
    uint32_t length = MIN(STRETCH, gaps->count);
    for (uint32_t i = 0; i < gaps->count; i++) {
        idle += (double)span_length(gaps->at[i]);
        if (i + 1 < length)
            continue;
        struct interval span = {gaps->at[i + 1 - length].start, gaps->at[i].end};
        if (idle / (double)span_length(span) > most) {
            most = idle / (double)span_length(span);
            best = span;
        }
        idle -= (double)span_length(gaps->at[i + 1 - length]);
    }
    return best;
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans = {0};
    array_each (gap, &ledger->gaps)
        if (waits_for_launch(ledger, gap) &&
            set_length_within(&ledger->idle, gap->span) < LONG_GAP_NS)
            array_push(&spans, gap->span);
    struct interval look = densest_stretch(&spans);
    claim_idle(ledger, tally, &spans);
    tally->look = look;
    if (tally->count < LEAST_GAPS)
        return NULL;
    return format_text(
        "%s, of %s on average, add up to %s. %s", counted((double)tally->count, "gap"),
        rough_ns(tally->time / (double)tally->count), rough_ns(tally->time),
        ledger->knows_launches
            ? "In each, the next kernel was launched too late to follow at once."
            : "That the host was late is an estimate: no launch times were recorded.");
}

const struct advice_rule LAUNCH_BOUND_RULE = {
    .name = "launch-bound",
    .title = "The device runs out of work between launches",
    .remedy = "Launch fewer and larger kernels: fuse them, raise the batch size, or replay a graph "
              "with torch.npu.NPUGraph. Set TASK_QUEUE_ENABLE=2 and CPU_AFFINITY_CONF=1. Profiling "
              "itself slows the host, most of all with stacks.",
    .subject = OF_HOST,
    .least_percent = 5,
    .may_be_intended = true,
    .check = check,
};
