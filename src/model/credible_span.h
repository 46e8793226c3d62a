/* When a record of a capture can have been made: its folders' spans, and room for drift. */
#pragma once

#include "model/setup.h"

static inline struct interval credible_span(const struct setup *setup)
{
    enum { SLACK_NS = 100000000, DRIFT_ONE_IN = 1000 };
    struct interval span = setup->span;
    array_each (device, &setup->devices)
        widen(&span, device->span);
    int64_t slack = SLACK_NS + MAX(0, span_length(span)) / DRIFT_ONE_IN;
    return (struct interval){span.start - slack, span.end + slack};
}

static inline bool lie_apart(struct interval a, struct interval b)
{
    return a.end < b.start || b.end < a.start;
}
