#include "read/link/ownership.h"

uint8_t *find_call_uses(const struct profile *profile)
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

struct map number_enqueues(const struct framework *framework)
{
    struct map enqueue_of_number = {0};
    map_reserve(&enqueue_of_number, framework->enqueues.count);
    array_each (enqueue, &framework->enqueues)
        if (enqueue->number != NO_FLOW)
            map_put(&enqueue_of_number, enqueue->number,
                    array_index(&framework->enqueues, enqueue));
    return enqueue_of_number;
}

struct ownership begin_ownership(const struct framework *framework)
{
    bool *launches = memory_zeroed(framework->labels.count, sizeof *launches);
    for (uint32_t i = 0; i < framework->labels.count; i++)
        launches[i] = framework->kind == FRAMEWORK_MINDSPORE && framework->labels.at[i].launches;
    return (struct ownership){.framework = framework,
                              .dequeues = {.ranges = &framework->dequeues},
                              .operators = {.ranges = &framework->operators},
                              .launchers = {&framework->operators, .counts = launches},
                              .enqueue_of_number = framework->kind == FRAMEWORK_TORCH
                                                       ? (struct map){0}
                                                       : number_enqueues(framework)};
}

struct call_owner owner_of_call(struct ownership *ownership, uint32_t thread, instant start)
{
    const struct framework *framework = ownership->framework;
    uint32_t owner, enqueue = NO_INDEX, dequeue = range_at(&ownership->dequeues, thread, start);
    if (dequeue != NO_INDEX) {
        enqueue = framework->dequeues.at[dequeue].link;
        owner = enqueue == NO_INDEX ? NO_INDEX : framework->enqueues.at[enqueue].link;
    } else if (framework->kind == FRAMEWORK_TORCH) {
        owner = range_at(&ownership->operators, thread, start);
    } else {
        owner = range_at(&ownership->launchers, thread, start);
        if (owner == NO_INDEX)
            owner = range_at(&ownership->operators, thread, start);
        if (owner != NO_INDEX)
            enqueue = map_get(&ownership->enqueue_of_number, framework->operators.at[owner].number);
    }
    return (struct call_owner){
        owner, enqueue == NO_INDEX ? NO_INSTANT : framework->enqueues.at[enqueue].span.start};
}

void end_ownership(struct ownership *ownership)
{
    sweep_release(&ownership->dequeues);
    sweep_release(&ownership->operators);
    sweep_release(&ownership->launchers);
    map_release(&ownership->enqueue_of_number);
}
