/* Records of one stream that another stream should answer, and does not. */
#pragma once

#include "model/credible_span.h"
#include "model/profile.h"

/* Healthy captures leave this many unlinked, where profiling was switched on or off. */
enum { STRAY_RECORDS = 2 };

struct imbalance {
    uint64_t count;
    struct interval span; /* of their times, if there are any */
};

static inline void count_imbalance(struct imbalance *imbalance, instant time)
{
    if (!imbalance->count++)
        imbalance->span = NO_SPAN;
    widen(&imbalance->span, (struct interval){time, time});
}

static inline enum severity severity_by_count(const struct imbalance *imbalance)
{
    return imbalance->count > STRAY_RECORDS ? SEVERITY_WARNING : SEVERITY_NOTE;
}

/* Says "3 NOUNs (WHEN): FINDING", or nothing if there are none. Returns whether it warned. */
bool report_imbalance(struct profile *profile, enum severity severity, const char *file,
                      const struct imbalance *imbalance, const char *noun, const char *finding);

/* A stream's name without a slice's number. */
const char *host_stream(const char *stem);
const char *task_log_stream(const struct profile *profile, const struct device_setup *device);
const char *counter_stream(const struct profile *profile, const struct device_setup *device);
