/* Python's collector holds the interpreter, and the device runs out of work. */
#include "analyze/advise/rule.h"

static const char *obstacle(const struct ledger *ledger)
{
    return ledger->profile->framework.collections.count
               ? NULL
               : "no garbage collections were recorded (profile in torch_npu, with "
                 "gc_detect_threshold=1)";
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans = {0};
    array_each (collection, &ledger->profile->framework.collections)
        array_push(&spans, on_device(ledger, collection->span));
    claim_idle(ledger, tally, &spans);
    return idle_during(tally, "collection");
}

const struct advice_rule GARBAGE_COLLECTION_RULE = {
    .name = "garbage-collection",
    .title = "Python's garbage collector stalls the device",
    .remedy = "Call gc.freeze() after start-up and raise gc.set_threshold(), or call gc.disable() "
              "and collect at the same step on every rank.",
    .subject = OF_HOST,
    .obstacle = obstacle,
    .check = check,
};
