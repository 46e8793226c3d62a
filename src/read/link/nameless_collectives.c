/* Only the host says which tasks form a collective. Where its records are lost, tasks like those
 * that led the known collectives, on the same streams, are still communication and not idle time.
 */
#include "read/link/collectives.h"

static uint64_t likeness(const struct task *task)
{
    return pair_key(task->id.stream,
                    (task->id.context != NO_CONTEXT ? 0x100U : 0) | task->entry_type);
}

/* An FFTS+ task holds a whole collective. Plain tasks are one until something else intervenes. */
static bool continues(const struct task *last, const struct task *task)
{
    return task->id.context == NO_CONTEXT ? last->id.context == NO_CONTEXT
                                          : last->id.task == task->id.task;
}

void gather_nameless_transfers(struct gathering *gathering)
{
    struct linker *linker = gathering->linker;
    struct device *device = gathering->device;
    struct map leading = {0}, last_transfer = {0}; /* by likeness; by stream */
    bool *known = memory_zeroed(device->tasks.count, sizeof *known);
    uint32_t runs = 0;
    text_id name = text_add(&linker->profile->texts, "unnamed_");
    array_each (transfer, &device->transfers) {
        known[transfer->task] = true;
        if (transfer->is_master)
            map_put(&leading, likeness(&device->tasks.at[transfer->task]), 0);
    }
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(linker->profile, task);
        uint32_t index = array_index(&device->tasks, task);
        bool lost_its_call = launch->call == NO_INDEX || launch->flags & LAUNCH_UNSEEN;
        if (known[index] || !lost_its_call || launch->kernel != NO_INDEX ||
            launch->flags & LAUNCH_HAS_CONTEXTS || map_get(&leading, likeness(task)) == NO_INDEX) {
            if (task->id.context == NO_CONTEXT)
                map_remove(&last_transfer, task->id.stream);
            continue;
        }
        uint32_t last = map_put(&last_transfer, task->id.stream, device->transfers.count);
        uint32_t collective = gathering->collectives.count;
        if (last != NO_INDEX && continues(&device->tasks.at[device->transfers.at[last].task], task))
            collective = device->transfers.at[last].collective;
        else
            array_push(&gathering->collectives,
                       (struct gathered){
                           {.request = UNKNOWN_REQUEST,
                            .name = name,
                            .op_type = name,
                            .call = NO_INDEX,
                            .model = kind_of_launch(gathering->linker->profile, launch)->model},
                           ++runs});
        array_push(&device->transfers, (struct transfer){.task = index,
                                                         .movement = linker->unreported_movement,
                                                         .collective = collective,
                                                         .plane = NO_PLANE,
                                                         .is_master = true});
    }
    memory_release(known);
    map_release(&leading);
    map_release(&last_transfer);
}
