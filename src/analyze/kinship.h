/* Whether captures are the ranks of one job, or only lie side by side, as those of a sweep do. */
#pragma once

#include "base/names.h"

/* Of one device of one capture. Numbers are negative, and times NAN, if unknown. */
struct whereabouts {
    const char *path, *host;
    int64_t rank, device;
    double start_us, end_us;
    bool communicates;
};

typedef ARRAY(struct whereabouts) whereabouts_list;

/* A label for each, by its path; or none at all if they are one job, or one capture. */
name_list label_unless_job(const whereabouts_list *devices);
