#include "tools/optune/spread.h"

#include <math.h>

void add_sample(struct spreads *spreads, struct spread_key key, struct core_figure sample)
{
    if (isnan(sample.value))
        return;
    uint32_t id = (spreads->groups.count < MOST_ROWS)
                      ? intern(&spreads->keys, &key, sizeof key)
                      : find_interned(&spreads->keys, &key, sizeof key);
    if (id == NO_INDEX)
        return;
    struct core_spread *spread = interned_element(
        id, &spreads->groups, (struct core_spread){key, .least = sample, .most = sample});
    spread->count++;
    spread->sum += sample.value;
    if (sample.value < spread->least.value)
        spread->least = sample;
    if (sample.value > spread->most.value)
        spread->most = sample;
}

const struct core_spread *find_spread(const struct spreads *spreads, struct spread_key key)
{
    static const struct core_spread NONE = {.sum = NAN, .least.value = NAN, .most.value = NAN};
    uint32_t id = find_interned(&spreads->keys, &key, sizeof key);
    return id < spreads->groups.count ? &spreads->groups.at[id] : &NONE;
}
