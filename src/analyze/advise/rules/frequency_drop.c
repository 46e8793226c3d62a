/* Kernels that ran while the cores were slower than they are rated. */
#include "analyze/advise/rule.h"

static const char *obstacle(const struct ledger *ledger)
{
    const struct device *device = ledger->device;
    return device->frequencies.count && device->setup->nominal_mhz > 0
               ? NULL
               : "no record of the cores' frequency (use a raw capture of an Atlas A2 or later)";
}

static const char *check(struct ledger *ledger, struct tally *tally)
{
    const double least_drop = 0.05, nominal = ledger->device->setup->nominal_mhz;
    const level_list *levels = &ledger->device->frequencies;
    uint32_t lowest = UINT32_MAX;
    interval_list slow = {0};
    index_array mhz = {0};
    array_each (level, levels) {
        if (!level->value || level->value > (1 - least_drop) * nominal)
            continue;
        array_push(&slow,
                   (struct interval){level->time,
                                     level == array_last(levels) ? INT64_MAX : level[1].time});
        array_push(&mhz, level->value);
    }
    for (uint32_t i = 0; mhz.count && i < ledger->runs.count; i++) {
        struct ledger_run *run = &ledger->runs.at[i];
        uint32_t place = set_place(&slow, task_of_run(ledger, run)->start);
        if (place >= mhz.count)
            continue;
        claim_runs(ledger, tally, run, run, NULL, 1 - mhz.at[place] / nominal);
        lowest = MIN(lowest, mhz.at[place]);
    }
    return !tally->count ? NULL
                         : format_text("%s that began below the rated %.0f MHz, at down to %u, %s.",
                                       counted((double)tally->count, "kernel"), nominal, lowest,
                                       kernel_time_taken(ledger, tally));
}

const struct advice_rule FREQUENCY_DROP_RULE = {
    .name = "frequency-drop",
    .title = "The cores run below their rated frequency",
    .remedy = "Check the card's temperature and power with npu-smi info. A card also slows down "
              "while it is idle, so warm it up before you measure.",
    .subject = OF_KERNELS,
    .obstacle = obstacle,
    .check = check,
};
