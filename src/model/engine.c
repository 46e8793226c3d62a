#include "model/engine.h"

#include "base/sort.h"

DEFINE_ORDER(event_before, struct memory_event, a->time < b->time)

void pair_allocations(struct engine_records *engine)
{
    struct interner places = {0};
    struct map live = {0};
    array_sort(&engine->memory, event_before);
    array_each (event, &engine->memory) {
        const uint64_t identity[] = {event->address, event->owner, event->device};
        uint32_t place = intern(&places, identity, sizeof identity),
                 block = map_remove(&live, place), index = array_index(&engine->memory, event);
        if (event->size > 0) {
            map_put(&live, place, engine->blocks.count);
            array_push(&engine->blocks, (struct memory_block){{index, NO_INDEX, NO_INDEX}});
        } else if (event->action == MEMORY_FREE && block != NO_INDEX) {
            engine->blocks.at[block].events[MEMORY_FREE] = index;
        }
    }
}
