#include "analyze/intervals.h"

#include "base/sort.h"

void extend_set(interval_list *set, struct interval next)
{
    if (set->count && next.start <= array_last(set)->end)
        array_last(set)->end = MAX(array_last(set)->end, next.end);
    else
        array_push(set, next);
}

interval_list set_union(const interval_list *a, const interval_list *b)
{
    interval_list both = {0};
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->at[i].start <= b->at[j].start);
        extend_set(&both, from_a ? a->at[i++] : b->at[j++]);
    }
    return both;
}

interval_list set_difference(const interval_list *from, const interval_list *taken)
{
    interval_list rest = {0};
    uint32_t next = 0;
    array_each (whole, from) {
        instant start = whole->start;
        for (; next < taken->count && taken->at[next].start < whole->end; next++) {
            if (taken->at[next].start > start)
                array_push(&rest, (struct interval){start, taken->at[next].start});
            start = MAX(start, taken->at[next].end);
            if (start >= whole->end) /* it may reach into the next one too */
                break;
        }
        if (start < whole->end)
            array_push(&rest, (struct interval){start, whole->end});
    }
    return rest;
}

DEFINE_ORDER(ends_before, struct interval, a->end < b->end)

uint32_t set_rank(const interval_list *set, instant time)
{
    const struct interval key = {.end = time};
    return (uint32_t)array_rank(set, &key, ends_before);
}

int64_t set_length_within(const interval_list *set, struct interval window)
{
    int64_t length = 0;
    for (size_t i = set_rank(set, window.start); i < set->count && set->at[i].start < window.end;
         i++)
        length += MIN(set->at[i].end, window.end) - MAX(set->at[i].start, window.start);
    return length;
}

bool set_meets(const interval_list *set, struct interval window)
{
    uint32_t rank = set_rank(set, window.start);
    return window.start < window.end && rank < set->count && set->at[rank].start < window.end;
}

uint32_t set_place(const interval_list *set, instant time)
{
    uint32_t rank = set_rank(set, time);
    return rank < set->count && set->at[rank].start <= time ? rank : NO_INDEX;
}
