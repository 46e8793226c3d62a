#include "model/framework.h"

#include "base/sort.h"

DEFINE_ORDER(range_before, struct range,
             a->span.start != b->span.start ? a->span.start < b->span.start
                                            : a->span.end > b->span.end)

void sort_ranges(range_list *ranges)
{
    array_sort(ranges, range_before);
}
