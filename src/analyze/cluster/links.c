/* Each link's bandwidth beside that of links like it. */
#include "analyze/cluster/members.h"

/* Of one group. Bandwidth grows with the size of a transfer, so only links of one stage and
 * transport that moved about as much are alike. */
struct link {
    struct member *source, *destination; /* the destination may be NULL */
    const struct rank_link *load;
    int64_t estimate; /* of the rank of such a destination, or NO_RANK */
    uint32_t family;
    bool is_slow;
};

typedef ARRAY(struct link) link_list;

struct link_family {
    double_list slowness; /* ms a MB */
    double typical;
};

typedef ARRAY(struct link_family) family_list;

static double slowness_of(const struct rank_link *load)
{
    return load->milliseconds / load->megabytes;
}

/* A rank is the source of its own links, which tells its place in each group. */
static struct map place_members(const struct cluster *cluster)
{
    enum { AMBIGUOUS = NO_INDEX - 1 };
    struct map places = {0};
    array_each (member, &cluster->members) {
        uint32_t index = array_index(&cluster->members, member);
        array_each (load, &member->rank->links) {
            uint64_t key = pair_key(load->group, (uint32_t)load->source);
            if (load->source != NO_RANK && map_get_or_put(&places, key, index) != index)
                map_put(&places, key, AMBIGUOUS);
        }
    }
    return places;
}

/* The ranks of a parallel group are evenly spaced as a rule, so two of them place the rest. */
struct group_spacing {
    int64_t place, rank, stride; /* of the first one seen; the stride is 0 until there are two */
    bool is_uneven;
};

struct group_spacings {
    struct map of_group, present_ranks;
    ARRAY(struct group_spacing) all;
};

static int64_t rank_at(const struct group_spacing *spacing, int64_t place)
{
    int64_t rank;
    return __builtin_mul_overflow(place - spacing->place, spacing->stride, &rank) ||
                   __builtin_add_overflow(rank, spacing->rank, &rank)
               ? NO_RANK
               : rank;
}

static struct group_spacings space_groups(const struct cluster *cluster)
{
    struct group_spacings spacings = {0};
    array_each (member, &cluster->members) {
        const struct rank *rank = member->rank;
        map_put(&spacings.present_ranks, (uint64_t)rank->number, 0);
        array_each (load, &rank->links) {
            if (load->source < 0)
                continue;
            struct group_spacing *spacing =
                map_element(&spacings.of_group, load->group, &spacings.all,
                            (struct group_spacing){.place = load->source, .rank = rank->number});
            if (!spacing->stride && load->source != spacing->place)
                spacing->stride = (rank->number - spacing->rank) / (load->source - spacing->place);
            spacing->is_uneven |=
                rank->number_is_made_up || rank_at(spacing, load->source) != rank->number;
        }
    }
    return spacings;
}

/* A rank that is among the inputs would have shown its place itself. */
static int64_t estimate_destination(const struct group_spacings *spacings,
                                    const struct rank_link *load)
{
    uint32_t index = map_get(&spacings->of_group, load->group);
    if (index == NO_INDEX || load->destination < 0)
        return NO_RANK;
    const struct group_spacing *spacing = &spacings->all.at[index];
    int64_t rank = rank_at(spacing, load->destination);
    bool is_absent = rank >= 0 && map_get(&spacings->present_ranks, (uint64_t)rank) == NO_INDEX;
    return spacing->stride > 0 && !spacing->is_uneven && is_absent ? rank : NO_RANK;
}

static link_list list_links(struct cluster *cluster, family_list *families)
{
    struct map places = place_members(cluster);
    struct group_spacings spacings = space_groups(cluster);
    struct interner family_ids = {0};
    link_list links = {0};
    array_each (member, &cluster->members) {
        array_each (load, &member->rank->links) {
            if (!(load->megabytes > 0 && load->milliseconds > 0) ||
                same_text(text_of(cluster->job->texts, load->transport), "LOCAL"))
                continue;
            const int64_t identity[] = {member->stage, load->transport, ilogb(load->megabytes)};
            uint32_t family = intern(&family_ids, identity, sizeof identity);
            uint32_t other = map_get(&places, pair_key(load->group, (uint32_t)load->destination));
            struct link_family *alike = interned_element(family, families, (struct link_family){0});
            array_push(&alike->slowness, slowness_of(load));
            array_push(&links, (struct link){.source = member,
                                             .destination = other < cluster->members.count
                                                                ? &cluster->members.at[other]
                                                                : NULL,
                                             .load = load,
                                             .estimate = estimate_destination(&spacings, load),
                                             .family = family});
        }
    }
    array_each (family, families)
        family->typical = low_median(&family->slowness);
    return links;
}

static double lost_us(const struct link *link, double typical)
{
    return (link->load->milliseconds - typical * link->load->megabytes) * NS_PER_US /
           MAX(link->source->rank->steps.count, 1);
}

static void add_row(struct table *table, const struct cluster *cluster, const struct link *link,
                    double typical)
{
    add_integer(table, link->source->rank->number);
    add_known(table, link->destination ? link->destination->rank->number : link->estimate);
    add_text(table, text_of(cluster->job->texts, link->load->transport));
    add_real(table, 1 / slowness_of(link->load), 3);
    add_real(table, 1 / typical, 3);
    add_real(table, 100 * (typical / slowness_of(link->load) - 1), 2);
    add_real(table, lost_us(link, typical), 3);
    add_real(table, link->load->megabytes, 3);
    add_text(table, text_of(cluster->job->texts, link->load->group));
    add_known(table, link->load->destination);
    add_if_given(table, link->destination           ? "read"
                        : link->estimate != NO_RANK ? "estimated"
                                                    : NULL);
}

/* One bad port slows the links to it as well, so the end with more slow links takes the blame. */
static void blame(const link_list *links)
{
    array_each (link, links) {
        if (!link->is_slow)
            continue;
        uint32_t there = link->destination ? link->destination->slow_links : 0;
        link->source->causes[CAUSE_LINK] |= link->source->slow_links >= there;
        if (there > link->source->slow_links)
            link->destination->causes[CAUSE_LINK] = true;
    }
}

#define LINK_COLUMNS                                                                               \
    "source,destination,transport,bandwidth_gb_per_s,peers_gb_per_s,diff_percent,lost_us,size_mb," \
    "group,place_in_group,destination_is"

struct table *compare_links(struct cluster *cluster, struct table **slow)
{
    /* A link must also cost this much of the threshold in step time: small transfers vary. */
    const double material = 0.2;
    family_list families = {0};
    link_list links = list_links(cluster, &families);
    struct table *all = table_create("links", LINK_COLUMNS);
    *slow = table_create("slow_links", LINK_COLUMNS);
    array_each (link, &links) {
        double typical = families.at[link->family].typical;
        double step_us = cluster->stages.at[link->source->stage].step_us;
        link->is_slow = 1 - typical / slowness_of(link->load) > cluster->threshold &&
                        !(lost_us(link, typical) <= material * cluster->threshold * step_us);
        add_row(all, cluster, link, typical);
        if (!link->is_slow)
            continue;
        add_row(*slow, cluster, link, typical);
        link->source->slow_links++;
        if (link->destination)
            link->destination->slow_links++;
    }
    blame(&links);
    sort_rows(*slow, "lost_us");
    return all;
}
