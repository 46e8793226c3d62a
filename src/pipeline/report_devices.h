/* Reads each capture once, for all that `report` needs of its devices. */
#pragma once

#include "analyze/advise/review.h"
#include "model/job.h"
#include "model/summary.h"
#include "pipeline/captures.h"

struct reported_device {
    const char *path;   /* of the input */
    const char *source; /* what a command needs to read the same: the framework's folder, if any */
    const char *packed; /* see device_view.h */
    struct table *overview;
    bool is_reviewed; /* a saved summary cannot be */
    struct reviewed_device review;
    const struct rank *rank; /* NULL if the job leaves it out */
};

struct reported_devices {
    ARRAY(struct reported_device) all; /* the job's ranks in their order, then the others */
    struct summary *only;              /* of an input that is one device; there is then no job */
    struct job job;
};

struct reported_devices gather_devices(struct inputs *inputs, capture_list captures);

/* NULL, or NO_RANK, if it is not known. */
const char *overview_text(const struct reported_device *device, const char *column);
int64_t overview_number(const struct reported_device *device, const char *column);
