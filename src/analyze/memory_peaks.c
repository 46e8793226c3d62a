#include "analyze/memory_peaks.h"

#include "base/sort.h"

const char *memory_pool_name(const struct profile *profile, enum memory_pool pool)
{
    static const char *const NAMES[] = {"framework", "workspace", "graph engine", "process"};
    enum framework_kind kind = pool == POOL_FRAMEWORK ? profile->framework.kind : FRAMEWORK_NONE;
    return kind == FRAMEWORK_TORCH       ? "PyTorch"
           : kind == FRAMEWORK_MINDSPORE ? "MindSpore"
                                         : NAMES[pool];
}

struct peak_search {
    const struct profile *profile;
    const struct device *device;
    struct memory_peak peak;
    const struct memory_event *highest; /* the event of `most_allocated` */
    struct map holder_of_owner;
};

static bool belongs(const struct peak_search *search, const struct memory_event *event)
{
    return event->pool == search->peak.pool && !event->hidden &&
           (search->profile->devices.count < 2 || event->device == search->device->setup->id);
}

static void note_moment(struct memory_peak *peak, struct memory_moment moment)
{
    if (moment.allocated > peak->most_allocated.allocated)
        peak->most_allocated = moment;
    if (moment.reserved > peak->most_reserved.reserved)
        peak->most_reserved = moment;
}

static void search_events(struct peak_search *search, const memory_event_list *events)
{
    array_each (event, events) {
        if (!belongs(search, event))
            continue;
        if (event->allocated > search->peak.most_allocated.allocated)
            search->highest = event;
        note_moment(&search->peak,
                    (struct memory_moment){event->time, event->allocated, event->reserved});
    }
}

/* The driver samples what the whole process has. */
static void search_samples(struct peak_search *search, const struct series *series)
{
    const double largest = 0x1p61; /* keeps junk within an integer */
    uint32_t total = find_quantity(series->kind, "total");
    array_each (point, &series->points) {
        double bytes = values_at(series, point)[total];
        if (!point->hidden && bytes >= 0 &&
            same_text(series->channels.at[point->channel].name, "app"))
            note_moment(&search->peak, (struct memory_moment){point->time, NOT_RECORDED,
                                                              (int64_t)MIN(bytes, largest)});
    }
}

/* Of two events at one instant, the earlier in the list came first. */
static bool has_happened(const struct peak_search *search, const memory_event_list *events,
                         uint32_t index)
{
    if (index == NO_INDEX)
        return false;
    const struct memory_event *event = &events->at[index];
    return event->time != search->highest->time ? event->time < search->highest->time
                                                : (uintptr_t)event <= (uintptr_t)search->highest;
}

static void count_block(struct peak_search *search, const memory_event_list *events,
                        const struct memory_block *block)
{
    const struct memory_event *event = &events->at[block->events[MEMORY_ALLOCATE]];
    if (!belongs(search, event) || !has_happened(search, events, block->events[MEMORY_ALLOCATE]) ||
        has_happened(search, events, block->events[MEMORY_FREE]) ||
        has_happened(search, events, block->events[MEMORY_BLOCK_FREE]))
        return;
    struct memory_holder *holder =
        map_element(&search->holder_of_owner, event->owner, &search->peak.holders,
                    (struct memory_holder){.owner = event->owner});
    holder->blocks++;
    holder->bytes = add_saturating(holder->bytes, event->size);
    holder->largest = MAX(holder->largest, event->size);
}

DEFINE_ORDER(holds_more, struct memory_holder, a->bytes > b->bytes)

static void find_holders(struct peak_search *search)
{
    const struct profile *profile = search->profile;
    int64_t held = 0;
    array_each (block, &profile->framework.blocks)
        count_block(search, &profile->framework.memory, block);
    array_each (block, &profile->engine.blocks)
        count_block(search, &profile->engine.memory, block);
    array_sort(&search->peak.holders, holds_more);
    array_each (holder, &search->peak.holders)
        held = add_saturating(held, holder->bytes);
    search->peak.held_from_before = MAX(0, search->highest->allocated - held);
    map_release(&search->holder_of_owner);
}

memory_peak_list find_memory_peaks(const struct profile *profile, const struct device *device)
{
    const struct memory_moment never = {NO_INSTANT, NOT_RECORDED, NOT_RECORDED};
    memory_peak_list peaks = {0};
    for (enum memory_pool pool = 0; pool <= POOL_APPLICATION; pool++) {
        struct peak_search search = {profile, device,
                                     .peak = {pool, never, .most_reserved = never}};
        search_events(&search, &profile->framework.memory);
        search_events(&search, &profile->engine.memory);
        array_each (series, &profile->series)
            if (pool == POOL_APPLICATION && series->device == device->setup &&
                same_text(series->kind->name, "npu_memory"))
                search_samples(&search, series);
        if (search.highest)
            find_holders(&search);
        if (search.highest || search.peak.most_reserved.reserved != NOT_RECORDED)
            array_push(&peaks, search.peak);
    }
    return peaks;
}
