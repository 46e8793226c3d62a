/* Pairs each allocation with its release, and names the operator that made it. */
#include "model/sweep.h"
#include "read/link/link.h"

struct namer {
    const struct framework *framework;
    struct sweep dequeues, operators;
    text_id *caller; /* by operator: the nearest at or above it that is a PyTorch or NPU function */
};

static struct namer make_namer(const struct profile *profile)
{
    const struct framework *framework = &profile->framework;
    bool *owns = memory_zeroed(framework->labels.count, sizeof *owns);
    bool *is_function = memory_zeroed(framework->labels.count, sizeof *is_function);
    for (uint32_t i = 0; i < framework->labels.count; i++) {
        const char *name = profile_text(profile, framework->labels.at[i].name);
        owns[i] = !same_text(name, "empty_tensor") && !same_text(name, "malloc_workspace");
        is_function[i] = starts_with(name, "aten") || starts_with(name, "npu");
    }
    text_id *caller = memory_resize(NULL, framework->operators.count, sizeof *caller);
    array_each (range, &framework->operators)
        caller[array_index(&framework->operators, range)] =
            is_function[range->label] ? label_of(framework, range)->name
            : range->link == NO_INDEX ? TEXT_EMPTY
                                      : caller[range->link];
    return (struct namer){framework,
                          {.ranges = &framework->dequeues},
                          {&framework->operators, .counts = owns},
                          caller};
}

static text_id find_owner(struct namer *namer, const struct memory_event *event)
{
    const struct framework *framework = namer->framework;
    uint32_t dequeue = range_at(&namer->dequeues, event->thread, event->time);
    if (dequeue != NO_INDEX) {
        uint32_t enqueue = framework->dequeues.at[dequeue].link;
        uint32_t owner = enqueue == NO_INDEX ? NO_INDEX : framework->enqueues.at[enqueue].link;
        return owner == NO_INDEX ? TEXT_EMPTY : namer->caller[owner];
    }
    uint32_t owner = range_at(&namer->operators, event->thread, event->time);
    return owner == NO_INDEX ? TEXT_EMPTY
                             : label_of(framework, &framework->operators.at[owner])->name;
}

void link_memory(struct profile *profile)
{
    struct framework *framework = &profile->framework;
    if (!framework->memory.count)
        return;
    struct namer namer = make_namer(profile);
    struct map block_at_address = {0};
    array_each (event, &framework->memory) {
        uint32_t index = array_index(&framework->memory, event);
        /* The allocator's own number for a device is not the one that the capture has. */
        if (profile->devices.count == 1)
            event->device = profile->devices.at[0].setup->id;
        if (event->external)
            continue;
        if (event->action == MEMORY_ALLOCATE) {
            if (event->owner == TEXT_EMPTY)
                event->owner = find_owner(&namer, event);
            map_put(&block_at_address, event->address, framework->blocks.count);
            array_push(&framework->blocks, (struct memory_block){{index, NO_INDEX, NO_INDEX}});
            continue;
        }
        uint32_t block = map_get(&block_at_address, event->address);
        if (block != NO_INDEX && framework->blocks.at[block].events[event->action] == NO_INDEX)
            framework->blocks.at[block].events[event->action] = index;
    }
    map_release(&block_at_address);
    sweep_release(&namer.dequeues);
    sweep_release(&namer.operators);
    memory_release(namer.caller);
}
