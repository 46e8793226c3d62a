#include "export/framework/allocator.h"

#include "base/sort.h"

const struct memory_event NO_MEMORY_EVENT = {.allocated = NOT_RECORDED,
                                             .reserved = NOT_RECORDED,
                                             .active = NOT_RECORDED,
                                             .stream = NOT_RECORDED};

DEFINE_ORDER(event_before, struct memory_event, a->time < b->time)

static void add_application(memory_event_list *events, const struct series *series)
{
    const double largest = 0x1p61; /* keeps junk within an integer */
    uint32_t total = find_quantity(series->kind, "total");
    array_each (point, &series->points) {
        if (point->hidden || !same_text(series->channels.at[point->channel].name, "app"))
            continue;
        struct memory_event *event = array_add(events, NO_MEMORY_EVENT);
        event->time = point->time;
        event->reserved = (int64_t)MIN(values_at(series, point)[total], largest);
        event->device = series->device->id;
        event->pool = POOL_APPLICATION;
    }
}

static memory_event_list all_events(const struct profile *profile)
{
    memory_event_list events = {0};
    if (!profile->engine.memory.count && !profile->series.count)
        return profile->framework.memory;
    array_append(&events, &profile->framework.memory);
    array_append(&events, &profile->engine.memory);
    array_each (series, &profile->series)
        if (same_text(series->kind->name, "npu_memory"))
            add_application(&events, series);
    array_sort(&events, event_before);
    return events;
}

struct memory_history merge_memory_events(const struct profile *profile)
{
    struct memory_history history = {.events = all_events(profile)};
    struct map latest = {0};
    history.other_pools = memory_resize(NULL, history.events.count, sizeof(uint32_t));
    for (uint32_t i = 0; i < history.events.count; i++) {
        const struct memory_event *event = &history.events.at[i];
        uint32_t other = event->pool == POOL_FRAMEWORK ? POOL_GRAPH_ENGINE : POOL_FRAMEWORK;
        history.other_pools[i] = map_get(&latest, pair_key(event->device, other));
        map_put(&latest, pair_key(event->device, event->pool), i);
    }
    map_release(&latest);
    return history;
}

const struct memory_event *summed_with(const struct memory_history *history, size_t event)
{
    uint8_t pool = history->events.at[event].pool;
    uint32_t other = history->other_pools[event];
    return pool != POOL_FRAMEWORK && pool != POOL_GRAPH_ENGINE ? NULL
           : other == NO_INDEX                                 ? &NO_MEMORY_EVENT
                                                               : &history->events.at[other];
}

const char *pool_name(const struct profile *profile, enum memory_pool pool)
{
    bool is_torch = profile->framework.kind == FRAMEWORK_TORCH;
    const char *const pools[] = {is_torch ? "PTA" : "MindSpore", "WORKSPACE", "GE", "APP"};
    return pools[pool];
}

const char *summed_pools_name(const struct profile *profile)
{
    return profile->framework.kind == FRAMEWORK_TORCH ? "PTA+GE" : "MindSpore+GE";
}

size_t count_blocks(const struct profile *profile)
{
    return (size_t)profile->framework.blocks.count + profile->engine.blocks.count;
}

struct block_life life_of_block(const struct profile *profile, size_t block)
{
    const struct framework *framework = &profile->framework;
    struct block_life life = {.release = &NO_MEMORY_EVENT,
                              .of_engine = block >= framework->blocks.count};
    const memory_event_list *all = life.of_engine ? &profile->engine.memory : &framework->memory;
    const uint32_t *indices =
        life.of_engine ? profile->engine.blocks.at[block - framework->blocks.count].events
                       : framework->blocks.at[block].events;
    life.events[MEMORY_ALLOCATE] = &all->at[indices[MEMORY_ALLOCATE]];
    for (size_t action = MEMORY_BLOCK_FREE; action >= MEMORY_FREE; action--)
        if (indices[action] != NO_INDEX)
            life.release = life.events[action] = &all->at[indices[action]];
    return life;
}
