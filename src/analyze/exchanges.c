#include "analyze/exchanges.h"

#include <math.h>

#include "analyze/traffic.h"
#include "base/sort.h"
#include "model/contents.h"

struct candidate {
    uint64_t lot;
    const struct collective *collective;
};

struct group {
    text_id hash;
    uint32_t ranks, point_to_point;
    ARRAY(struct candidate) candidates;
    struct traffic traffic;
};

/* FNV-1a, then mixed: unlike our maps' hashes, the same in every process. */
static uint64_t draw_lot(const char *name)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
    return hash_mix(hash, 0x9E3779B97F4A7C15);
}

DEFINE_ORDER(lot_before, struct candidate, a->lot < b->lot)
DEFINE_ORDER(ran_before, struct candidate, a->collective < b->collective)

static void add_group(struct exchanges *exchanges, const struct profile *profile,
                      struct group *group)
{
    const char *hash = profile_text(profile, group->hash);
    add_text(exchanges->groups, hash);
    add_integer(exchanges->groups, group->ranks);
    add_integer(exchanges->groups, group->candidates.count);
    add_integer(exchanges->groups, group->point_to_point);
    array_sort(&group->candidates, lot_before);
    group->candidates.count = MIN(group->candidates.count, ARRIVALS_KEPT);
    array_sort(&group->candidates, ran_before);
    array_each (candidate, &group->candidates) {
        add_text(exchanges->arrivals, hash);
        add_text(exchanges->arrivals, profile_text(profile, candidate->collective->name));
        add_duration(exchanges->arrivals, span_length(candidate->collective->span));
    }
    array_each (link, &group->traffic.links) {
        add_text(exchanges->links, hash);
        add_integer(exchanges->links, link->source);
        add_integer(exchanges->links, link->destination);
        add_text(exchanges->links, CHANNEL_NAMES[link->channel]);
        add_real(exchanges->links, link->volume.bytes / 1e6, 6);
        add_real(exchanges->links, link->volume.nanoseconds / 1e6, 6);
    }
}

struct exchanges measure_exchanges(const struct profile *profile, const struct device *device)
{
    const step_list *steps = &device->numbered_steps;
    struct exchanges exchanges = {
        table_create("groups", "group,ranks,collectives,point_to_point"),
        table_create("arrivals", "group,name,duration_us"),
        table_create("links", "group,source,destination,transport,size_mb,time_ms"),
        device->collectives.count && !profile_has(profile, HAS_COMMUNICATION_DETAIL) ? NAN : 0,
        memory_zeroed(steps->count, sizeof(double))};
    ARRAY(struct group) groups = {0};
    struct map group_of_hash = {0};
    for (uint32_t i = 0; i < steps->count; i++)
        exchanges.waited_in_step[i] = exchanges.waited;
    array_each (collective, &device->collectives) {
        const char *name = profile_text(profile, collective->name);
        text_id hash = collective->request.group_hash;
        struct group *group =
            map_element(&group_of_hash, hash, &groups, (struct group){.hash = hash});
        double waited_before = group->traffic.held_up;
        add_traffic(&group->traffic, profile, device, collective);
        uint32_t step = collective->step;
        exchanges.waited += group->traffic.held_up - waited_before;
        if (step < steps->count)
            exchanges.waited_in_step[step] += group->traffic.held_up - waited_before;
        if (collective->ranks < INT32_MAX)
            group->ranks = MAX(group->ranks, collective->ranks);
        if (is_point_to_point(name))
            group->point_to_point++;
        else
            array_push(&group->candidates, (struct candidate){draw_lot(name), collective});
    }
    array_each (group, &groups)
        add_group(&exchanges, profile, group);
    return exchanges;
}
