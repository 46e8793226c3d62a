/* Collectives that spend most of their time waiting for another rank to arrive. */
#include "analyze/advise/rule.h"
#include "analyze/traffic.h"

enum { LEAST_NS = 500000 }; /* far more than a handshake */

static const char *obstacle(const struct ledger *ledger)
{
    return knows_waits(ledger) ? NULL : describe_lack(ledger->profile, HAS_COMMUNICATION_DETAIL);
}

static double wait_in(const struct ledger *ledger, const struct map *stated,
                      const struct collective *collective)
{
    if (!collective->transfer_count) {
        uint32_t place = map_get(stated, collective->name);
        return place == NO_INDEX ? 0
                                 : ledger->device->stated.waits.at[place].microseconds * NS_PER_US;
    }
    struct traffic traffic = {0};
    add_traffic(&traffic, ledger->profile, ledger->device, collective);
    double waited = traffic.held_up;
    traffic_release(&traffic);
    return waited;
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    struct map stated = {0};
    const char *worst = NULL;
    for (uint32_t i = 0; i < ledger->device->stated.waits.count; i++)
        map_put(&stated, ledger->device->stated.waits.at[i].collective, i);
    array_each (run, &ledger->collectives) {
        double waited = run->exposed < LEAST_NS ? 0 : wait_in(ledger, &stated, run->collective);
        double largest = tally->largest;
        if (!(waited >= LEAST_NS && 2 * waited > (double)span_length(run->collective->span)))
            continue;
        claim_exposed(tally, run, waited);
        if (tally->largest > largest)
            worst = profile_text(ledger->profile, run->collective->name);
    }
    return !worst ? NULL
                  : format_text("In %s, the device computes nothing and waits for %s in all. The "
                                "longest wait is %s, in %s.",
                                counted((double)tally->count, "collective"), rough_ns(tally->time),
                                rough_ns(tally->largest), worst);
}

const struct advice_rule WAITING_FOR_RANKS_RULE = {
    .name = "waiting-for-ranks",
    .title = "Collectives wait for other ranks",
    .remedy = "Find the late rank with msprof-parse cluster, and run advise on it; if all wait, it "
              "is one that was not profiled. If the waits "
              "are in sends and receives, balance the pipeline's stages or use more micro-batches.",
    .subject = OF_COLLECTIVES,
    .least_percent = 3,
    .obstacle = obstacle,
    .check = check,
};
