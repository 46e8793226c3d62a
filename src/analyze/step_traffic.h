/* A device's collectives as the frameworks group them: by step, and point-to-point apart. */
#pragma once

#include "analyze/steps.h"
#include "analyze/traffic.h"

struct collective_group {
    const char *step, *type; /* "step3", and "p2p" or "collective" */
    index_array collectives;
};

/* Two for each step, p2p first. Collectives outside the steps are in none. */
typedef ARRAY(struct collective_group) collective_groups;
collective_groups group_collectives(const struct profile *profile, const struct device *device,
                                    bool by_step);

/* The fastest, the median, the slowest or the total of one kind of collective on one link. */
struct ranked_link {
    const char *name;               /* such as "allreduce-top1" */
    text_id group_hash, collective; /* the total has NO_INDEX for a collective */
    struct link_load load;
};

/* Those with one name and one group are adjacent. */
typedef ARRAY(struct ranked_link) ranked_links;
ranked_links rank_links(const struct profile *profile, const struct device *device,
                        const struct collective_group *group);
