#include "read/link/link.h"

#include "model/sweep.h"

struct thread_ranges {
    index_array open; /* outermost first */
    bool runs_backward;
};

/* Closes the ranges that do not hold this one, and gives the innermost that does. */
static uint32_t innermost_holder(index_array *open, const range_list *operators,
                                 const struct range *range)
{
    while (open->count && operators->at[*array_last(open)].span.end < range->span.end)
        open->count--;
    return open->count ? *array_last(open) : NO_INDEX;
}

/* A parent is on the same thread and holds its child whole. Only the backward pass, which torch
 * runs on a thread of its own, is a child of another thread's range: of the one that waits for it.
 */
static void find_parents(struct profile *profile)
{
    range_list *operators = &profile->framework.operators;
    ARRAY(struct thread_ranges) threads = {0};
    struct map place_of_thread = {0};
    index_array waiting = {0};
    array_each (range, operators) {
        const char *name = profile_text(profile, label_of(&profile->framework, range)->name);
        struct thread_ranges *thread =
            map_element(&place_of_thread, range->thread, &threads, (struct thread_ranges){0});
        range->link = innermost_holder(&thread->open, operators, range);
        if (range->link == NO_INDEX) {
            thread->runs_backward |= range->forward_thread || starts_with(name, "autograd::engine");
            if (thread->runs_backward)
                range->link = innermost_holder(&waiting, operators, range);
        }
        array_push(&thread->open, array_index(operators, range));
        if (!thread->runs_backward &&
            !strstr(name, "::")) { /* a library's operator waits for none */
            innermost_holder(&waiting, operators, range);
            array_push(&waiting, array_index(operators, range));
        }
    }
    array_each (thread, &threads)
        array_release(&thread->open);
    array_release(&threads);
    array_release(&waiting);
    map_release(&place_of_thread);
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

enum call_use { LAUNCHES_NOTHING, LAUNCHES_TASK, STARTS_FLOW };

/* By call. */
static uint8_t *find_call_uses(const struct profile *profile)
{
    uint8_t *uses = memory_zeroed(profile->calls.count, sizeof *uses);
    array_each (launch, &profile->launches)
        if (launch->call != NO_INDEX)
            uses[launch->call] = LAUNCHES_TASK;
    array_each (device, &profile->devices) {
        launched_list launched = list_launched(profile, device);
        array_each (work, &launched)
            uses[work->call] = STARTS_FLOW;
        array_release(&launched);
    }
    return uses;
}

static void link_calls(struct profile *profile, const struct map *enqueue_of_number)
{
    struct framework *framework = &profile->framework;
    bool *launches = memory_zeroed(framework->labels.count, sizeof *launches);
    for (uint32_t i = 0; i < framework->labels.count; i++)
        launches[i] = framework->kind == FRAMEWORK_MINDSPORE && framework->labels.at[i].launches;
    struct sweep dequeues = {.ranges = &framework->dequeues};
    struct sweep operators = {.ranges = &framework->operators};
    struct sweep launchers = {&framework->operators, .counts = launches};
    uint8_t *uses = find_call_uses(profile);
    uint64_t unlinked = 0;
    framework->operator_of_call = memory_resize(NULL, profile->calls.count, sizeof(uint32_t));
    framework->queued_at = memory_resize(NULL, profile->calls.count, sizeof(instant));
    array_each (call, &profile->calls) {
        uint32_t index = array_index(&profile->calls, call);
        uint32_t *owner = &framework->operator_of_call[index], enqueue = NO_INDEX;
        *owner = NO_INDEX;
        framework->queued_at[index] = NO_INSTANT;
        if (uses[index] == LAUNCHES_NOTHING)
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
        unlinked += *owner == NO_INDEX && uses[index] == STARTS_FLOW;
        if (enqueue != NO_INDEX)
            framework->queued_at[index] = framework->enqueues.at[enqueue].span.start;
    }
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, framework->source, unlinked,
                   "a launch lies in no operator of its thread, so no flow leads to its kernel");
    sweep_release(&dequeues);
    sweep_release(&operators);
    sweep_release(&launchers);
    memory_release(uses);
}

static void find_steps(struct framework *framework)
{
    array_each (range, &framework->operators) {
        const struct label *label = label_of(framework, range);
        if (label->is_step && (!framework->steps.count ||
                               range->span.start >= array_last(&framework->steps)->host.end))
            array_push(&framework->steps, (struct framework_step){label->step, range->span});
    }
}

void link_framework(struct profile *profile)
{
    struct framework *framework = &profile->framework;
    find_parents(profile);
    struct map enqueue_of_number = link_queue(framework);
    if (framework->operators.count)
        link_calls(profile, &enqueue_of_number);
    find_steps(framework);
    map_release(&enqueue_of_number);
    link_memory(profile);
}
