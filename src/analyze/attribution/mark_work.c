#include "analyze/attribution/mark_work.h"

#include "analyze/intervals.h"
#include "base/sort.h"
#include "model/sweep.h"

struct timed_piece {
    instant time;
    uint32_t piece;
};

DEFINE_ORDER(earlier, struct timed_piece, a->time < b->time)

/* The ranges of one clock: the host's or the device's. A range's label is its row, and its link is
 * its mark. */
struct marked_side {
    range_list ranges;
    ARRAY(struct timed_piece) pieces;
};

static uint32_t pieces_before(const struct marked_side *side, instant time)
{
    const struct timed_piece key = {.time = time - 1};
    return (uint32_t)array_rank(&side->pieces, &key, earlier);
}

/* Ranges of one name may nest or overlap, and their work counts once. */
static void add_totals(named_work_list *rows, const struct marked_side *side,
                       const struct device_work *work)
{
    struct work_sum *sums = memory_zeroed(side->pieces.count + 1, sizeof *sums);
    instant *reached = memory_zeroed(rows->count, sizeof *reached);
    for (uint32_t i = 0; i < side->pieces.count; i++) {
        sums[i + 1] = sums[i];
        add_work(&sums[i + 1], sum_of_piece(&work->pieces.at[side->pieces.at[i].piece]));
    }
    array_each (range, &side->ranges) {
        struct interval span = not_yet_covered(&reached[range->label], range->span);
        struct work_sum from = sums[pieces_before(side, span.start)];
        struct work_sum to = sums[pieces_before(side, span.end)];
        add_work(&rows->at[range->label].total,
                 (struct work_sum){.tasks = to.tasks - from.tasks,
                                   .time = to.time - from.time,
                                   .communication = to.communication - from.communication});
    }
    memory_release(sums);
    memory_release(reached);
}

/* Of two ranges around a piece, the inner is the one that the host began later. */
static void find_innermost(uint32_t *mark_of_piece, const struct profile *profile,
                           struct marked_side *side)
{
    array_each (range, &side->ranges)
        range->span.end--; /* a sweep counts the end as inside */
    struct sweep sweep = {.ranges = &side->ranges};
    array_each (timed, &side->pieces) {
        uint32_t range = range_at(&sweep, 0, timed->time), *known = &mark_of_piece[timed->piece];
        if (range == NO_INDEX)
            continue;
        uint32_t mark = side->ranges.at[range].link;
        if (*known == NO_INDEX ||
            profile->marks.at[mark].span.start > profile->marks.at[*known].span.start)
            *known = mark;
    }
    sweep_release(&sweep);
}

static void add_range(struct marked_side *side, struct interval span, uint32_t row, uint32_t mark)
{
    if (row != NO_INDEX && span.start < span.end)
        array_push(&side->ranges, (struct range){.span = span, .label = row, .link = mark});
}

named_work_list work_by_mark(const struct profile *profile, const struct device *device,
                             const struct device_work *work)
{
    named_work_list rows = {0};
    struct map row_of_name = {0};
    struct marked_side sides[2] = {0}, *host = &sides[0], *on_device = &sides[1];
    array_each (mark, &profile->marks) {
        if (mark->span.start >= mark->span.end)
            continue;
        struct named_work *row =
            map_element(&row_of_name, mark->message, &rows,
                        (struct named_work){.name = profile_text(profile, mark->message)});
        row->count++;
        row->host = add_saturating(row->host, span_length(mark->span));
        if (!mark->reached_device)
            add_range(host, mark->span, array_index(&rows, row),
                      array_index(&profile->marks, mark));
    }
    if (!rows.count)
        return rows;
    array_each (passage, &device->marks)
        if (passage->mark != NO_INDEX)
            add_range(on_device, passage->span,
                      map_get(&row_of_name, profile->marks.at[passage->mark].message),
                      passage->mark);
    uint32_t *mark_of_piece = memory_resize(NULL, work->pieces.count, sizeof *mark_of_piece);
    for (uint32_t i = 0; i < work->pieces.count; i++) {
        mark_of_piece[i] = NO_INDEX;
        if (work->pieces.at[i].asked != NO_INSTANT)
            array_push(&host->pieces, (struct timed_piece){work->pieces.at[i].asked, i});
        array_push(&on_device->pieces, (struct timed_piece){work->pieces.at[i].start, i});
    }
    for (struct marked_side *side = sides; side < sides + COUNT_OF(sides); side++) {
        sort_ranges(&side->ranges);
        array_sort(&side->pieces, earlier);
        add_totals(&rows, side, work);
        find_innermost(mark_of_piece, profile, side);
        array_release(&side->ranges);
        array_release(&side->pieces);
    }
    for (uint32_t i = 0; i < work->pieces.count; i++)
        if (mark_of_piece[i] != NO_INDEX)
            add_work(
                &rows.at[map_get(&row_of_name, profile->marks.at[mark_of_piece[i]].message)].self,
                sum_of_piece(&work->pieces.at[i]));
    memory_release(mark_of_piece);
    map_release(&row_of_name);
    return rows;
}
