#include "model/sweep.h"

static uint32_t still_open(const struct sweep *sweep, uint32_t range, instant time)
{
    while (range != NO_INDEX && sweep->ranges->at[range].span.end < time)
        range = sweep->outer.at[range];
    return range;
}

uint32_t range_at(struct sweep *sweep, uint32_t thread, instant time)
{
    const range_list *ranges = sweep->ranges;
    for (; sweep->next < ranges->count && ranges->at[sweep->next].span.start <= time;
         sweep->next++) {
        const struct range *range = &ranges->at[sweep->next];
        uint32_t outer = NO_INDEX;
        if (!sweep->counts || sweep->counts[range->label])
            outer = still_open(sweep, map_put(&sweep->innermost, range->thread, sweep->next),
                               range->span.start);
        array_push(&sweep->outer, outer);
    }
    uint32_t last = map_get(&sweep->innermost, thread), open = still_open(sweep, last, time);
    if (open == NO_INDEX)
        map_remove(&sweep->innermost, thread);
    else if (open != last)
        map_put(&sweep->innermost, thread, open);
    return open;
}

void sweep_release(struct sweep *sweep)
{
    map_release(&sweep->innermost);
    array_release(&sweep->outer);
}
