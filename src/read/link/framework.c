#include "read/link/framework.h"

#include "base/sort.h"
#include "read/link/sweep.h"

/* As in torch_npu, the tree ignores threads: the backward thread's operators are children of the
 * call that waits for them. */
static void find_parents(range_list *operators)
{
    uint32_t open = NO_INDEX;
    array_each (range, operators) {
        while (open != NO_INDEX && operators->at[open].span.end <= range->span.start &&
               operators->at[open].span.end < range->span.end)
            open = operators->at[open].link;
        range->link = open;
        open = array_index(operators, range);
    }
}

static struct map link_queue(struct framework *framework)
{
    struct sweep operators = {.ranges = &framework->operators};
    struct map enqueue_of_number = {0};
    map_reserve(&enqueue_of_number, framework->enqueues.count);
    array_each (enqueue, &framework->enqueues) {
        enqueue->link = range_at(&operators, enqueue->thread, enqueue->span.start);
        if (enqueue->number != NO_FLOW)
            map_put(&enqueue_of_number, enqueue->number,
                    array_index(&framework->enqueues, enqueue));
    }
    array_each (dequeue, &framework->dequeues)
        dequeue->link = map_get(&enqueue_of_number, dequeue->number);
    sweep_release(&operators);
    return enqueue_of_number;
}

/* What one call put on the devices, and when the program asked for it. */
struct issue {
    instant time;
    struct interval ran;
};

typedef ARRAY(struct issue) issue_list;

/* By call; the start is after the end for one that started no flow. */
static struct interval *find_device_spans(const struct profile *profile)
{
    struct interval *spans = memory_resize(NULL, profile->calls.count, sizeof *spans);
    for (uint32_t i = 0; i < profile->calls.count; i++)
        spans[i] = NO_SPAN;
    array_each (device, &profile->devices) {
        launched_list launched = list_launched(profile, device);
        array_each (work, &launched)
            widen(&spans[work->call], work->span);
        array_release(&launched);
    }
    return spans;
}

static issue_list link_calls(struct profile *profile, const struct map *enqueue_of_number)
{
    struct framework *framework = &profile->framework;
    bool *launches = memory_zeroed(framework->labels.count, sizeof *launches);
    for (uint32_t i = 0; i < framework->labels.count; i++)
        launches[i] = framework->kind == FRAMEWORK_MINDSPORE && framework->labels.at[i].launches;
    struct sweep dequeues = {.ranges = &framework->dequeues};
    struct sweep operators = {.ranges = &framework->operators};
    struct sweep launchers = {&framework->operators, .counts = launches};
    struct interval *spans = find_device_spans(profile);
    issue_list issues = {0};
    uint64_t unlinked = 0;
    framework->operator_of_call = memory_resize(NULL, profile->calls.count, sizeof(uint32_t));
    array_each (call, &profile->calls) {
        uint32_t index = array_index(&profile->calls, call);
        uint32_t *owner = &framework->operator_of_call[index], enqueue = NO_INDEX;
        *owner = NO_INDEX;
        if (spans[index].start > spans[index].end)
            continue;
        uint32_t dequeue = range_at(&dequeues, call->thread, call->start);
        if (dequeue != NO_INDEX) {
            enqueue = framework->dequeues.at[dequeue].link;
            *owner = enqueue == NO_INDEX ? NO_INDEX : framework->enqueues.at[enqueue].link;
        } else if (framework->kind == FRAMEWORK_TORCH) {
            *owner = range_at(&operators, call->thread, call->start);
        } else {
            *owner = range_at(&launchers, call->thread, call->start);
            if (*owner == NO_INDEX)
                *owner = range_at(&operators, call->thread, call->start);
            if (*owner != NO_INDEX)
                enqueue = map_get(enqueue_of_number, framework->operators.at[*owner].number);
        }
        unlinked += *owner == NO_INDEX;
        array_push(&issues,
                   (struct issue){enqueue == NO_INDEX ? call->start
                                                      : framework->enqueues.at[enqueue].span.start,
                                  spans[index]});
    }
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, framework->source, unlinked,
                   "a launch lies in no operator of its thread, so no flow leads to its kernel");
    sweep_release(&dequeues);
    sweep_release(&operators);
    sweep_release(&launchers);
    memory_release(spans);
    return issues;
}

DEFINE_ORDER(issued_before, struct issue, a->time < b->time)

/* On the device, a step runs from its first launch's work to its last's, or to its end on the host
 * if that is later. One that launched nothing has no row. */
static void find_steps(struct framework *framework, issue_list *issues)
{
    uint32_t next = 0;
    instant host_end = NO_INSTANT, device_end = NO_INSTANT;
    array_sort(issues, issued_before);
    array_each (range, &framework->operators) {
        const struct label *label = label_of(framework, range);
        if (!label->is_step || range->span.start < host_end)
            continue;
        host_end = range->span.end;
        while (next < issues->count && issues->at[next].time < range->span.start)
            next++;
        uint32_t first = next;
        while (next < issues->count && issues->at[next].time <= host_end)
            next++;
        if (first == next)
            continue;
        instant start = MAX(device_end, issues->at[first].ran.start);
        instant waiting_since = MAX(device_end, range->span.start);
        device_end = MAX(MAX(start, host_end), issues->at[next - 1].ran.end);
        array_push(
            &framework->steps,
            (struct framework_step){label->step, range->span, {start, device_end}, waiting_since});
    }
}

void link_framework(struct profile *profile)
{
    struct framework *framework = &profile->framework;
    find_parents(&framework->operators);
    struct map enqueue_of_number = link_queue(framework);
    if (framework->operators.count) {
        issue_list issues = link_calls(profile, &enqueue_of_number);
        find_steps(framework, &issues);
        array_release(&issues);
    }
    map_release(&enqueue_of_number);
    link_memory(profile);
}
