#include "analyze/step_traffic.h"

#include <inttypes.h>

#include "base/names.h"
#include "base/number.h"
#include "base/sort.h"

collective_groups group_collectives(const struct profile *profile, const struct device *device,
                                    bool by_step)
{
    const step_list *steps = by_step ? &device->numbered_steps : &(step_list){0};
    collective_groups groups = {0};
    for (uint32_t i = 0; i < MAX(steps->count, 1); i++) {
        const char *step = steps->count ? format_text("step%" PRIu64, steps->at[i].number) : "step";
        array_push(&groups, (struct collective_group){step, .type = "p2p"});
        array_push(&groups, (struct collective_group){step, .type = "collective"});
    }
    array_each (collective, &device->collectives) {
        uint32_t step = steps->count ? collective->step : 0;
        if (step != NO_INDEX)
            array_push(
                &groups.at[2 * step + !is_point_to_point(profile_text(profile, collective->name))]
                     .collectives,
                array_index(&device->collectives, collective));
    }
    return groups;
}

static const char *const KINDS[] = {"send",      "reduce",       "invalid",   "broadcast",
                                    "allreduce", "receive",      "allgather", "scatter",
                                    "alltoall",  "batchsendrecv"};

/* The first of those in its name: as in torch_npu, reduceScatter is thus "reduce". Any other
 * collective is known by its type, which follows them. */
static uint32_t kind_of(const struct profile *profile, const struct collective *collective)
{
    for (const char *at = profile_text(profile, collective->name); *at; at++)
        for (uint32_t i = 0; i < COUNT_OF(KINDS); i++)
            if (starts_in_any_case(at, KINDS[i]))
                return i;
    return (uint32_t)COUNT_OF(KINDS) + collective->op_type;
}

static const char *kind_name(const struct profile *profile, uint32_t kind)
{
    return kind < COUNT_OF(KINDS) ? KINDS[kind]
                                  : profile_text(profile, kind - (uint32_t)COUNT_OF(KINDS));
}

/* One collective on one link. A family is a kind of collective in one group. */
struct use {
    uint32_t family, kind, pick;
    double bandwidth;
    struct ranked_link link;
};

typedef ARRAY(struct use) use_list;

static uint64_t ends_of(const struct use *use)
{
    return pair_key(use->link.load.source, use->link.load.destination);
}

DEFINE_ORDER(faster_on_link, struct use,
             a->family != b->family     ? a->family < b->family
             : ends_of(a) != ends_of(b) ? ends_of(a) < ends_of(b)
                                        : a->bandwidth > b->bandwidth)

DEFINE_ORDER(pick_before, struct use,
             a->family != b->family ? a->family < b->family : a->pick < b->pick)

static use_list list_uses(const struct profile *profile, const struct device *device,
                          const struct collective_group *group)
{
    use_list uses = {0};
    struct map families = {0};
    array_each (index, &group->collectives) {
        const struct collective *collective = &device->collectives.at[*index];

        text_id hash = collective->request.group_hash;
        uint32_t kind = kind_of(profile, collective);
        uint32_t family = map_get_or_put(&families, pair_key(kind, hash), (uint32_t)families.count);
        struct traffic traffic = {0};
        add_traffic(&traffic, profile, device, collective);
        array_each (load, &traffic.links)
            array_push(&uses, (struct use){family,
                                           kind,
                                           0,
                                           round_to(gigabytes_per_second(&load->volume), 4),
                                           {NULL, hash, collective->name, *load}});
        traffic_release(&traffic);
    }
    map_release(&families);
    array_sort(&uses, faster_on_link);
    return uses;
}

static const char *const PICKS[] = {"top1", "middle", "bottom1", "bottom2", "bottom3", "total"};

static void pick_from(use_list *picked, const struct use *uses, uint32_t count)
{
    const uint32_t places[] = {0, count / 2, count - 1, count - 2, count - 3};
    for (uint32_t pick = 0; pick < COUNT_OF(places) && places[pick] < count; pick++)
        array_add(picked, uses[places[pick]])->pick = pick;
    struct use *total = array_add(picked, uses[0]);
    total->pick = COUNT_OF(places);
    total->link.collective = NO_INDEX;
    for (uint32_t i = 1; i < count; i++) {
        total->link.load.volume.bytes += uses[i].link.load.volume.bytes;
        total->link.load.volume.nanoseconds += uses[i].link.load.volume.nanoseconds;
    }
}

ranked_links rank_links(const struct profile *profile, const struct device *device,
                        const struct collective_group *group)
{

    use_list uses = list_uses(profile, device, group), picked = {0};
    for (uint32_t first = 0, end = 0; first < uses.count; first = end) {
        while (end < uses.count && uses.at[end].family == uses.at[first].family &&
               ends_of(&uses.at[end]) == ends_of(&uses.at[first]))
            end++;
        pick_from(&picked, uses.at + first, end - first);
    }
    array_sort(&picked, pick_before);
    ranked_links links = {0};
    const char *name = NULL;
    array_each (use, &picked) {
        if (use == picked.at || pick_before(use - 1, use))
            name = format_text("%s-%s", kind_name(profile, use->kind), PICKS[use->pick]);
        array_add(&links, use->link)->name = name;
    }
    array_release(&uses);
    array_release(&picked);

    return links;
}
