/* Large transfers at a fraction of what the slowest link of their kind carries. */
#include <math.h>

#include "analyze/advise/rule.h"
#include "analyze/traffic.h"

enum { LEAST_NS = 500000, LEAST_PACKET_BYTES = 1 << 20 };

/* In GB/s: HCCS carries about 18 on one link, and RoCE 12.5 at 100 Gbit/s. */
static const struct {
    enum channel channel;
    double usual;
} LINKS[] = {{CHANNEL_HCCS, 18}, {CHANNEL_RDMA, 12.5}};

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const char *worst = NULL;
    array_each (run, &ledger->collectives) {
        struct traffic traffic = {0};
        if (run->exposed < LEAST_NS)
            continue;
        add_traffic(&traffic, ledger->profile, ledger->device, run->collective);
        for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
            const struct volume *volume = &traffic.channels[LINKS[i].channel];
            double rate = gigabytes_per_second(volume), largest = tally->largest;
            if (rate <= 0 || 2 * rate > LINKS[i].usual ||
                volume->bytes < (double)volume->packets * LEAST_PACKET_BYTES)
                continue;
            claim_exposed(tally, run,
                          fmin(run->exposed, volume->nanoseconds) * (1 - rate / LINKS[i].usual));
            if (tally->largest > largest)
                worst = format_text("%s moves %.1f GB/s over %s, where %g are usual",
                                    profile_text(ledger->profile, run->collective->name), rate,
                                    CHANNEL_NAMES[LINKS[i].channel], LINKS[i].usual);
            break;
        }
        traffic_release(&traffic);
    }
    return !worst ? NULL
                  : format_text("Slow transfers add %s to %s. %s.", rough_ns(tally->time),
                                counted((double)tally->count, "collective"), worst);
}

const struct advice_rule SLOW_COLLECTIVES_RULE = {
    .name = "slow-collectives",
    .title = "Large transfers are slow",
    .remedy = "Find the slow link with msprof-parse cluster. For RDMA, check the port with "
              "hccn_tool, and that HCCL_RDMA_TC and HCCL_RDMA_SL match the switch's settings.",
    .subject = OF_COLLECTIVES,
    .needs = HAS_COMMUNICATION_DETAIL,
    .check = check,
};
