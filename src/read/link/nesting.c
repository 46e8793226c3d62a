#include "read/link/nesting.h"

#include "base/sort.h"
#include "read/link/linker.h"

static const struct enclosing OUTSIDE = {NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX};

/* When a thread's last call of each level ended. */
struct thread_ends {
    instant acl, model, communication, loading;
};

void mark_calls(struct linker *linker)
{
    struct profile *profile = linker->profile;
    ARRAY(struct thread_ends) threads = {0};
    struct map by_thread = {0};
    struct thread_ends *ends = NULL;
    array_each (call, &profile->calls) {
        const struct call_kind *kind = kind_of_call(profile, call);
        if (!ends || site_of(profile, call)->thread != site_of(profile, call - 1)->thread)
            ends =
                map_element(&by_thread, site_of(profile, call)->thread, &threads,
                            (struct thread_ends){NO_INSTANT, NO_INSTANT, NO_INSTANT, NO_INSTANT});
        instant end = call_end(profile, call);
        if (kind->loads_model)
            ends->loading = MAX(ends->loading, end);
        /* A graph is often loaded before profiling starts, and is still worth seeing. */
        if (end < profile->setup.span.start && end > ends->loading)
            call->flags |= CALL_HIDDEN;
        if (kind->level == LEVEL_NODE || kind->orders_streams)
            call->flags |= CALL_STARTS_FLOW;
        /* Only node calls nest within their own level. Runtime calls own nothing. */
        instant *last = kind->level == LEVEL_ACL             ? &ends->acl
                        : kind->level == LEVEL_MODEL         ? &ends->model
                        : kind->level == LEVEL_COMMUNICATION ? &ends->communication
                                                             : NULL;
        if (call_duration(profile, call) &&
            (last ? call->start >= *last : kind->level == LEVEL_NODE)) {
            call->flags |= CALL_IN_TREE;
            if (last)
                *last = end;
        }
    }
    array_release(&threads);
    map_release(&by_thread);
}

static inline call_stack *stack_of(struct nesting *nesting, uint32_t thread)
{
    if (!nesting->stacks.count || thread != nesting->last_thread) {
        const call_stack *stack =
            map_element(&nesting->stack_of_thread, thread, &nesting->stacks, (call_stack){0});
        nesting->last_stack = array_index(&nesting->stacks, stack);
        nesting->last_thread = thread;
    }
    return &nesting->stacks.at[nesting->last_stack];
}

/* Forgets the calls that ended before `time`, and gives what remains. */
static inline const struct enclosing *close_before(call_stack *stack, instant time)
{
    while (stack->count && array_last(stack)->end < time)
        stack->count--;
    return stack->count ? &array_last(stack)->enclosing : &OUTSIDE;
}

const struct enclosing *enclosing_calls(struct nesting *nesting, uint32_t thread, instant time)
{
    const struct profile *profile = nesting->profile;
    for (; nesting->next_call < profile->calls.count; nesting->next_call++) {
        const struct call *call = &profile->calls.at[nesting->next_call];
        if (call->start >= time + nesting->includes_start)
            break;
        if (!(call->flags & CALL_IN_TREE))
            continue;
        call_stack *stack = stack_of(nesting, site_of(profile, call)->thread);
        instant end = call_end(profile, call);
        const struct enclosing *outer = close_before(stack, end);
        uint32_t own = nesting->next_call, level = kind_of_call(profile, call)->level;
        const struct open_call open = {
            end,
            {.innermost = own,
             .model = level == LEVEL_MODEL ? own : outer->model,
             .node = level == LEVEL_NODE ? own : outer->node,
             .outer_node = level == LEVEL_NODE ? outer->node : outer->outer_node,
             .communication = level == LEVEL_COMMUNICATION ? own : outer->communication}};
        array_push(stack, open);
    }
    return close_before(stack_of(nesting, thread), time);
}

uint32_t earliest_open_call(const struct nesting *nesting, instant time)
{
    uint32_t earliest = nesting->next_call;
    array_each (stack, &nesting->stacks)
        array_each (open, stack)
            if (open->end >= time)
                earliest = MIN(earliest, MIN(open->enclosing.node, open->enclosing.communication));
    return earliest;
}

DEFINE_ORDER(made_before, struct host_note, a->time < b->time)
DEFINE_ORDER(call_before, struct host_note, a->call < b->call)
DEFINE_ORDER(subject_before, struct host_note,
             a->call != b->call ? a->call < b->call : a->subject < b->subject)

/* INT64_MAX once there is none. */
static instant time_of_next(const struct notes_to_index *one)
{
    return one->done < one->list->notes.count ? one->list->notes.at[one->done].time : INT64_MAX;
}

static size_t earliest_of(const instant *times, size_t count)
{
    size_t first = 0;
    instant earliest = times[0];
    for (size_t i = 1; i < count; i++) {
        first = times[i] < earliest ? i : first;
        earliest = MIN(times[i], earliest);
    }
    return first;
}

/* There are far more calls than notes, so all lists share one pass over them. */
void index_notes(const struct profile *profile, const struct records *records,
                 struct notes_to_index *lists, size_t count)
{
    struct nesting nesting = {.profile = profile, .includes_start = records->ticks_share_instants};
    instant *times = memory_zeroed(count, sizeof *times);
    for (size_t i = 0; i < count; i++) {
        array_sort(&lists[i].list->notes, made_before);
        times[i] = time_of_next(&lists[i]);
    }
    for (size_t i; times[i = earliest_of(times, count)] != INT64_MAX;) {
        struct host_note *note = &lists[i].list->notes.at[lists[i].done++];
        prefetch_after(note);
        const struct enclosing *around = enclosing_calls(&nesting, note->thread, note->time);
        note->call = lists[i].level == LEVEL_NODE ? around->node : around->communication;
        times[i] = time_of_next(&lists[i]);
    }
    memory_release(times);
    for (size_t i = 0; i < count; i++) {
        array_sort(&lists[i].list->notes, subject_before);
        *lists[i].index =
            (struct note_index){lists[i].list, .used = {(char *)lists[i].list->notes.at}};
    }
}

/* The first note at or after `from` that comes after `key`. Steps double, so near ones are cheap.
 */
SORT_INLINE const struct host_note *first_after(const struct host_note *from,
                                                const struct host_note *end,
                                                const struct host_note *key, comes_before *before)
{
    enum { USUALLY_WITHIN = 4 };
    for (int i = 0; i < USUALLY_WITHIN; i++, from++)
        if (from == end || before(key, from))
            return from;
    size_t step = 1;
    while (step < (size_t)(end - from) && !before(key, from + step - 1)) {
        from += step;
        step *= 2;
    }
    return from + sort_rank((const char *)from, MIN(step, (size_t)(end - from)), sizeof *from, key,
                            before);
}

struct note_range notes_of_call(struct note_index *index, uint32_t call)
{
    const struct host_note *notes = index->list->notes.at;
    if (!notes || call == NO_INDEX)
        return (struct note_range){0};
    const struct host_note *end = notes + index->list->notes.count, *first = notes + index->hint;
    if (first > notes && first[-1].call >= call)
        first = notes;
    if (call)
        first = first_after(first, end, &(struct host_note){.call = call - 1}, call_before);
    index->hint = (uint32_t)(first - notes);
    return (struct note_range){
        first, first_after(first, end, &(struct host_note){.call = call}, call_before)};
}

/* They then read as being about call 0, which later searches pass over just the same. */
void discard_notes_before(struct note_index *index, uint32_t call)
{
    const struct host_note *first_kept = notes_of_call(index, call).first;
    if (first_kept)
        discard_used(&index->used, first_kept, SOME_PAGES_BYTES);
}

struct note_range notes_about(struct note_range range, uint32_t subject)
{
    if (!has_notes(range))
        return range;
    struct host_note key = {.call = range.first->call, .subject = subject - 1};
    if (subject)
        range.first = first_after(range.first, range.end, &key, subject_before);
    key.subject = subject;
    range.end = first_after(range.first, range.end, &key, subject_before);
    return range;
}
