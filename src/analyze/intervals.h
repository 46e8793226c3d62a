/* Sets of time, as sorted intervals that do not touch. */
#pragma once

#include "base/time.h"

/* Adds an interval that starts no earlier than the last one added. */
void extend_set(interval_list *set, struct interval next);
interval_list set_union(const interval_list *a, const interval_list *b);
interval_list set_difference(const interval_list *from, const interval_list *taken);
/* How many nanoseconds of the set lie inside the window. */
int64_t set_length_within(const interval_list *set, struct interval window);
/* Whether that is more than none. It does not walk the set. */
bool set_meets(const interval_list *set, struct interval window);
/* The first interval that ends after the time, or the count. */
uint32_t set_rank(const interval_list *set, instant time);
/* The interval that holds the time, not counting its end; or NO_INDEX. */
uint32_t set_place(const interval_list *set, instant time);

/* For the length of a union without its set: the part of a span beyond those before it, which
 * started no later and have `reached` so far. */
static inline struct interval not_yet_covered(instant *reached, struct interval span)
{
    span.start = MAX(span.start, *reached);
    *reached = span.end = MAX(span.start, span.end);
    return span;
}
