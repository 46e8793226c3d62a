/* The timeline view: how long each pipe and core is busy, and how much of that overlaps. */
#include <math.h>

#include "base/sort.h"
#include "base/texts.h"
#include "tools/optune/timeline.h"

enum { FEWEST_TO_MERGE = 1024, ACTIVITY_SLOTS = 300, MOST_ACTIVITY_ROWS = 1000 };

DEFINE_ORDER(starts_before, struct interval, a->start < b->start)

static void merge_set(struct time_set *set)
{
    uint32_t count = set->spans.count;
    array_sort(&set->spans, starts_before);
    set->spans.count = 0;
    for (uint32_t i = 0; i < count; i++) /* in place: it never writes ahead of what it reads */
        extend_set(&set->spans, set->spans.at[i]);
    set->merged_count = set->spans.count;
}

void time_set_add(struct time_set *set, struct interval span)
{
    if (span.start == span.end)
        return;
    if (set->spans.count && span.start >= array_last(&set->spans)->start)
        extend_set(&set->spans, span);
    else
        array_push(&set->spans, span);
    if (set->spans.count / 2 >= MAX(set->merged_count, FEWEST_TO_MERGE))
        merge_set(set);
}

void time_set_take(struct time_set *set, struct time_set *from)
{
    if (from->spans.count > set->spans.count) {
        struct time_set smaller = *set;
        *set = *from;
        *from = smaller;
    }
    array_append(&set->spans, &from->spans);
    array_release(&from->spans);
}

bool is_execution_pipe(const char *name)
{
    return !same_text(name, "CACHEMISS") && !same_text(name, "USERMARK");
}

/* The next interval of a pipe. */
struct head {
    const struct interval *next, *end;
    struct pipe *pipe;
};

static void sift_down(struct head *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].next->start < heap[child].next->start;
        if (heap[at].next->start <= heap[child].next->start)
            return;
        struct head parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

struct core_time {
    int64_t busy, alone;
};

/* Walks the core's intervals by their start. Unions would need as much memory again. */
static struct core_time sweep(struct pipe *pipes, size_t pipe_count)
{
    struct head *heap = memory_zeroed(pipe_count, sizeof *heap);
    size_t count = 0;
    for (struct pipe *pipe = pipes; pipe < pipes + pipe_count; pipe++) {
        const interval_list *spans = &pipe->busy.spans;
        if (spans->count && is_execution_pipe(pipe->name))
            heap[count++] = (struct head){spans->at, spans->at + spans->count, pipe};
    }
    for (size_t i = count / 2; i--;)
        sift_down(heap, count, i);
    struct core_time time = {0};
    struct pipe *owner = NULL; /* the only pipe known to be busy from `shared` to `reach` */
    int64_t shared = INT64_MIN, reach = INT64_MIN;
    while (true) {
        struct interval span = count ? *heap->next : (struct interval){reach, reach};
        if (owner && MIN(span.start, reach) > shared) {
            time.alone += MIN(span.start, reach) - shared;
            owner->alone_us += microseconds(MIN(span.start, reach) - shared);
        }
        if (!count)
            break;
        shared = MAX(shared, MAX(span.start, MIN(span.end, reach)));
        if (span.end > reach) {
            time.busy += span.end - MAX(span.start, reach);
            reach = span.end;
            owner = heap->pipe;
        }
        if (++heap->next == heap->end)
            *heap = heap[--count];
        sift_down(heap, count, 0);
    }
    memory_release(heap);
    return time;
}

/* A digit from 0 to 9 for each slot: the share of it that the set covers, rounded up. */
static const char *activity_of(const interval_list *set, struct interval whole)
{
    char *levels = memory_zeroed(ACTIVITY_SLOTS + 1, 1);
    __int128 length = whole.end - whole.start;
    for (int i = 0; i < ACTIVITY_SLOTS; i++) {
        struct interval slot = {whole.start + (int64_t)(length * i / ACTIVITY_SLOTS),
                                whole.start + (int64_t)(length * (i + 1) / ACTIVITY_SLOTS)};
        int64_t covered = set_length_within(set, slot), width = slot.end - slot.start;
        levels[i] = (char)('0' + (covered ? (9 * covered + width - 1) / width : 0));
    }
    return levels;
}

static void add_pipe_rows(struct tuned_operator *op, const struct kernel_timeline *timeline,
                          const struct pipe *pipe, double core_us)
{
    struct table *table = op->tables[TABLE_PIPES], *activity = op->tables[TABLE_ACTIVITY];
    double alone_us = is_execution_pipe(pipe->name) ? pipe->alone_us : NAN;
    add_text(table, pipe->core);
    add_text(table, pipe->name);
    add_count(table, (double)pipe->events);
    add_real(table, pipe->busy_us, 3);
    add_percent(table, pipe->busy_us, core_us);
    add_real(table, pipe->busy_us - alone_us, 3);
    add_real(table, alone_us, 3);
    add_real(table, microseconds(set_length_within(&pipe->waiting.spans, timeline->span)), 3);
    if (table_rows(activity) == MOST_ACTIVITY_ROWS)
        return;
    add_text(activity, pipe->core);
    add_text(activity, pipe->name);
    add_text(activity, activity_of(&pipe->busy.spans, timeline->span));
    add_text(activity, activity_of(&pipe->waiting.spans, timeline->span));
}

struct core_pipes {
    const struct pipe *busiest;
    double duration_us, busy_us, overlap_us;
};

static struct core_pipes measure_core(struct tuned_operator *op,
                                      const struct kernel_timeline *timeline, struct pipe *pipes,
                                      size_t count)
{
    struct interval span = pipes->span;
    struct core_pipes core = {0};
    for (struct pipe *pipe = pipes; pipe < pipes + count; pipe++) {
        merge_set(&pipe->busy);
        merge_set(&pipe->waiting);
        widen(&span, pipe->span);
        pipe->busy_us = microseconds(set_length_within(&pipe->busy.spans, timeline->span));
        if (is_execution_pipe(pipe->name) &&
            pipe->busy_us > (core.busiest ? core.busiest->busy_us : 0))
            core.busiest = pipe;
    }
    struct core_time time = sweep(pipes, count);
    core.duration_us = microseconds(span.end - span.start);
    core.busy_us = microseconds(time.busy);
    core.overlap_us = microseconds(time.busy - time.alone);
    for (struct pipe *pipe = pipes; pipe < pipes + count; pipe++)
        add_pipe_rows(op, timeline, pipe, core.duration_us);
    struct table *table = op->tables[TABLE_CORES];
    add_text(table, pipes->core);
    add_real(table, timeline->origin_us + microseconds(span.start), 3);
    add_real(table, core.duration_us, 3);
    add_real(table, core.busy_us, 3);
    add_real(table, core.overlap_us, 3);
    add_real(table, core.duration_us - core.busy_us, 3);
    add_if_given(table, core.busiest ? core.busiest->name : NULL);
    return core;
}

DEFINE_ORDER(pipe_before, struct pipe,
             (a->core != b->core ? strverscmp(a->core, b->core) : strverscmp(a->name, b->name)) < 0)

void measure_pipes(struct tuned_operator *op, struct kernel_timeline *timeline)
{
    struct core_pipes slowest = {0};
    array_sort(&timeline->pipes, pipe_before);
    for (uint32_t first = 0, end = 0; first < timeline->pipes.count; first = end) {
        while (end < timeline->pipes.count &&
               timeline->pipes.at[end].core == timeline->pipes.at[first].core)
            end++;
        struct core_pipes core =
            measure_core(op, timeline, &timeline->pipes.at[first], end - first);
        if (core.busiest && core.duration_us > slowest.duration_us)
            slowest = core;
    }
    op->slowest_core = slowest.busiest ? slowest.busiest->core : NULL;
    if (slowest.busiest)
        say(&op->verdict,
            "The longest-running core is %s, %.3f us: %s is busy for %.1f%% of "
            "that, pipes overlap for %.1f%%, and none works for %.1f%%.",
            slowest.busiest->core, slowest.duration_us, slowest.busiest->name,
            100 * slowest.busiest->busy_us / slowest.duration_us,
            100 * slowest.overlap_us / slowest.duration_us,
            100 - 100 * (slowest.busy_us / slowest.duration_us));
}
