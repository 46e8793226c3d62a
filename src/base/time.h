/* An instant is nanoseconds since the Unix epoch: a double holds today's only to 0.25 us. A
 * duration is picoseconds, made from the tick difference, so that sums collect no rounding. */
#pragma once

#include "base/array.h"

typedef int64_t instant;
typedef int64_t picoseconds;

enum { PS_PER_NS = 1000, NS_PER_US = 1000 };

#define NS_PER_SECOND INT64_C(1000000000)
#define NO_INSTANT INT64_MIN

struct interval {
    instant start, end;
};

static inline int64_t to_nanoseconds(picoseconds duration)
{
    return (duration + PS_PER_NS / 2) / PS_PER_NS;
}

static inline double to_microseconds(picoseconds duration)
{
    return (double)duration / (PS_PER_NS * NS_PER_US);
}

/* A span of more than a hundred days, which only junk has, is cut to that. */
static inline picoseconds span_duration(struct interval span)
{
    int64_t length = span.end - span.start, longest = INT64_MAX / PS_PER_NS - 1;
    return (length > longest ? longest : length < -longest ? -longest : length) * PS_PER_NS;
}

typedef ARRAY(struct interval) interval_list;

/* Holds nothing until it is widened. */
#define NO_SPAN ((struct interval){INT64_MAX, NO_INSTANT})
#define ALL_TIME ((struct interval){NO_INSTANT, INT64_MAX})

static inline void widen(struct interval *span, struct interval more)
{
    *span = (struct interval){MIN(span->start, more.start), MAX(span->end, more.end)};
}

static inline int64_t span_length(struct interval span)
{
    return span.end - span.start;
}

/* For sums of times that may overlap, which junk can make as large as it likes. */
static inline int64_t add_saturating(int64_t sum, int64_t more)
{
    const int64_t largest = INT64_MAX / 4;
    return MIN(sum + MAX(0, MIN(more, largest)), largest);
}
