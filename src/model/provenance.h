/* What a profile was read from, and the figures that exported files state where they do not hold
 * the events behind them. */
#pragma once

#include "base/names.h"
#include "base/texts.h"

/* Microseconds, as the file has them. The number is negative for a whole capture. */
struct stated_step {
    int64_t number;
    double computing, exposed, free, overlapped; /* the last may be NAN */
};

struct stated_wait {
    text_id collective;  /* its name */
    int64_t step;        /* or -1 */
    double microseconds; /* or NAN */
};

/* Ranks count within the group, and are negative if unknown. */
struct stated_link {
    text_id group, transport;
    int64_t step, source, destination;
    double megabytes, milliseconds;
};

/* Of one device. Answers use each list only where the profile lacks the events to work it out. */
struct stated_figures {
    bool is_of_cluster; /* from a file about all ranks, which gives the next two */
    int64_t rank, stage;
    bool has_no_id; /* no file says which device it is */
    ARRAY(struct stated_step) steps;
    ARRAY(struct stated_wait) waits;
    ARRAY(struct stated_link) links;
};

/* All calls of one function, or all runs of one operator. Times are microseconds. */
struct stated_total {
    text_id name, level;
    int64_t count;
    double total, longest;
};

typedef ARRAY(struct stated_total) stated_totals;

/* A process of a timeline whose times are a device's. */
struct device_layer_id {
    int64_t pid, device; /* the device is negative if the timeline does not say */
};

/* All zeros for a raw capture. */
struct provenance {
    const char *format; /* of the richest file that was read */
    name_list files;
    name_list timelines; /* the paths of the slices, if a timeline was the first source */
    ARRAY(struct device_layer_id) device_layers;
    bool has_no_tasks;     /* the files list no kernels, which is not to say that none ran */
    bool has_no_level;     /* nothing says at which level it was profiled */
    bool has_no_span;      /* the span is only that of the events */
    const char *no_starts; /* why start times are unknown, or NULL */
    stated_totals calls, operators;
    const char *saved; /* the JSON of a saved summary, which is then all that there is */
};

static inline const char *source_name(const struct provenance *provenance)
{
    return provenance->format ? provenance->format : "raw";
}
