#include "read/link/link.h"
#include "read/link/ownership.h"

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

static void link_queue(struct framework *framework)
{
    struct sweep operators = {.ranges = &framework->operators};
    struct map enqueue_of_number = number_enqueues(framework);
    array_each (enqueue, &framework->enqueues)
        enqueue->link = range_at(&operators, enqueue->thread, enqueue->span.start);
    array_each (dequeue, &framework->dequeues)
        dequeue->link = map_get(&enqueue_of_number, dequeue->number);
    sweep_release(&operators);
    map_release(&enqueue_of_number);
}

static void link_calls(struct profile *profile, uint64_t unowned)
{
    struct framework *framework = &profile->framework;
    struct ownership ownership = begin_ownership(framework);
    uint8_t *uses = find_call_uses(profile);
    framework->operator_of_call = memory_resize(NULL, profile->calls.count, sizeof(uint32_t));
    framework->queued_at = memory_resize(NULL, profile->calls.count, sizeof(instant));
    array_each (call, &profile->calls) {
        uint32_t index = array_index(&profile->calls, call);
        struct call_owner owner =
            uses[index] == LAUNCHES_NOTHING
                ? (struct call_owner){NO_INDEX, NO_INSTANT}
                : owner_of_call(&ownership, site_of(profile, call)->thread, call->start);
        unowned += owner.range == NO_INDEX && uses[index] == STARTS_FLOW;
        framework->operator_of_call[index] = owner.range;
        framework->queued_at[index] = owner.queued_at;
    }
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, framework->source, unowned,
                   "a launch lies in no operator of its thread, so no flow leads to its kernel");
    end_ownership(&ownership);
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

void link_operators(struct profile *profile)
{
    find_parents(profile);
    link_queue(&profile->framework);
    find_steps(&profile->framework);
}

void link_framework(struct profile *profile, const struct rest *rest)
{
    if (profile->framework.operators.count)
        link_calls(profile, rest->unowned_launches);
    link_memory(profile);
}
