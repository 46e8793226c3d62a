/* Many collectives that are so small that their time is all latency. */
#include <math.h>
#include <stdlib.h>

#include "analyze/advise/rule.h"

enum { SMALL_BYTES = 1 << 20, LEAST_IN_A_STEP = 16 };

/* What it was asked to move, or else did move; NAN if neither is known. */
static double collective_bytes(const struct ledger *ledger, const struct collective *collective)
{
    const char *type = term_name(COMM_DATA_TYPES, collective->request.data_type);
    const char *width = type ? strpbrk(type, "123456789") : NULL;
    uint64_t count = collective->request.count;
    if (width && count && count < INT64_MAX)
        return (double)count * (double)strtoul(width, NULL, 10) / 8;
    double bytes = 0;
    for (uint32_t i = 0; i < collective->transfer_count; i++)
        bytes += (double)movement_bytes(movement_of(
            ledger->profile, &ledger->device->transfers.at[collective->first_transfer + i]));
    return bytes > 0 ? bytes : NAN;
}

static bool is_small(const struct ledger *ledger, const struct collective_run *run)
{
    return run->exposed > 0 && collective_bytes(ledger, run->collective) < SMALL_BYTES;
}

static const char *obstacle(const struct ledger *ledger)
{
    return array_find(run, &ledger->collectives, collective_bytes(ledger, run->collective) > 0)
               ? NULL
               : "no sizes of collectives (use a raw capture at profiler_level=Level1)";
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    uint32_t count = 0;
    array_each (run, &ledger->collectives)
        count += is_small(ledger, run);
    if (count / ledger->steps < LEAST_IN_A_STEP)
        return NULL;
    array_each (run, &ledger->collectives)
        if (is_small(ledger, run))
            claim_exposed(tally, run, run->exposed);
    return format_text("%s of under 1 MiB each take %s in which nothing computes.",
                       counted((double)tally->count, "collective"), rough_ns(tally->time));
}

const struct advice_rule SMALL_COLLECTIVES_RULE = {
    .name = "small-collectives",
    .title = "Many collectives are small",
    .remedy = "Join them: raise DistributedDataParallel's bucket_cap_mb, reduce scalars in one "
              "tensor, or accumulate gradients under no_sync(). HCCL_OP_EXPANSION_MODE=AIV "
              "shortens small collectives.",
    .subject = OF_COLLECTIVES,
    .least_percent = 3,
    .obstacle = obstacle,
    .check = check,
};
