/* Allocations: the graph engine's in NPU_OP_MEM, and the framework's, whose totals are in
 * MEMORY_RECORD and whose blocks are in OP_MEMORY. */
#include "model/engine.h"
#include "read/import/database/reading.h"

static void read_engine_events(struct database_reading *reading, struct map *allocated_at)
{
    enum { TIME, SIZE, OWNER, ADDRESS, TYPE, THREAD, ALLOCATED, RESERVED, DEVICE };
    struct sql_file *file = reading->file;
    select_rows(file, "NPU_OP_MEM",
                "timestampNs size ? operatorName addr type globalTid totalAllocate totalReserve "
                "deviceId");
    while (next_row(file)) {
        const char *type = profile_text(reading->profile, name_in(reading, TYPE, TEXT_NA));
        int64_t size = MAX(integer_in(file, SIZE, 0), 0);
        bool frees = same_text(type, "release");
        struct memory_event event = {.address = (uint64_t)integer_in(file, ADDRESS, 0),
                                     .size = frees ? -size : size,
                                     .allocated = integer_in(file, ALLOCATED, NOT_RECORDED),
                                     .reserved = integer_in(file, RESERVED, NOT_RECORDED),
                                     .active = NOT_RECORDED,
                                     .stream = NOT_RECORDED,
                                     .thread = thread_in(reading, THREAD),
                                     .device = (uint32_t)integer_in(file, DEVICE, 0),
                                     .owner = name_in(reading, OWNER, TEXT_NA),
                                     .action = frees ? MEMORY_FREE : MEMORY_ALLOCATE,
                                     .pool = POOL_GRAPH_ENGINE};
        if (!instant_in(reading, TIME, &event.time))
            continue;
        array_push(&reading->profile->engine.memory, event);
        map_put(allocated_at, (uint64_t)event.time, 0);
    }
}

/* Addresses are not stored, so blocks are numbered from 1. Until a block claims it, an event is a
 * release at address 0, which only gives the totals. */
static struct memory_event totals_in(struct database_reading *reading, int first, int stream)
{
    struct sql_file *file = reading->file;
    return (struct memory_event){.allocated = integer_in(file, first, NOT_RECORDED),
                                 .reserved = integer_in(file, first + 1, NOT_RECORDED),
                                 .active = integer_in(file, first + 2, NOT_RECORDED),
                                 .stream = integer_in(file, stream, NOT_RECORDED),
                                 .device = (uint32_t)integer_in(file, stream + 1, 0),
                                 .owner = TEXT_EMPTY,
                                 .action = MEMORY_FREE};
}

/* The rows that repeat the graph engine's, or add them to the framework's, are left out. */
static void read_totals(struct database_reading *reading, struct map *event_at)
{
    enum { COMPONENT, TIME, TOTALS, STREAM = TOTALS + 3 };
    struct sql_file *file = reading->file;
    select_rows(
        file, "MEMORY_RECORD",
        "component timestamp ? totalAllocated totalReserved totalActive streamPtr deviceId");
    while (next_row(file)) {
        const char *pool = profile_text(reading->profile, name_in(reading, COMPONENT, TEXT_NA));
        struct memory_event event = totals_in(reading, TOTALS, STREAM);
        if (same_text(pool, "WORKSPACE"))
            event.pool = POOL_WORKSPACE;
        else if (!same_text(pool, "PTA") && !same_text(pool, "MindSpore"))
            continue;
        if (!instant_in(reading, TIME, &event.time))
            continue;
        map_put(event_at, (uint64_t)event.time, reading->profile->framework.memory.count);
        add_memory_event(reading->builder, event);
    }
}

static void read_blocks(struct database_reading *reading, struct map *event_at,
                        const struct map *engine_times)
{
    // clang-format off
    enum { SIZE, TIMES, OWNER = TIMES + MEMORY_ACTIONS, AT_ALLOCATION, AT_RELEASE = AT_ALLOCATION + 3,
           STREAM = AT_RELEASE + 3 };
    // clang-format on
    struct sql_file *file = reading->file;
    memory_event_list *events = &reading->profile->framework.memory;
    select_rows(file, "OP_MEMORY",
                "size allocationTime ? releaseTime activeReleaseTime name allocationTotalAllocated "
                "allocationTotalReserved allocationTotalActive releaseTotalAllocated "
                "releaseTotalReserved releaseTotalActive streamPtr deviceId");
    for (uint64_t block = 1; next_row(file); block++) {
        if (lookup_in(reading, TIMES, engine_times) != NO_INDEX &&
            lookup_in(reading, TIMES, event_at) == NO_INDEX)
            continue;
        int64_t size = MAX(integer_in(file, SIZE, 0), 0);
        for (int action = MEMORY_ALLOCATE; action < MEMORY_ACTIONS; action++) {
            bool allocates = action == MEMORY_ALLOCATE;
            struct memory_event own =
                totals_in(reading, allocates ? AT_ALLOCATION : AT_RELEASE, STREAM);
            if (integer_in(file, TIMES + action, 0) <= 0 ||
                !instant_in(reading, TIMES + action, &own.time))
                continue;
            uint32_t index = map_remove(event_at, (uint64_t)own.time);
            if (index == NO_INDEX) {
                index = events->count;
                add_memory_event(reading->builder, own);
            }
            struct memory_event *event = &events->at[index];
            event->address = block;
            event->size = allocates ? size : -size;
            event->action = (uint8_t)action;
            event->owner = name_in(reading, OWNER, TEXT_EMPTY);
        }
    }
}

void read_memory_tables(struct database_reading *reading)
{
    struct map engine_times = {0}, event_at = {0};
    read_engine_events(reading, &engine_times);
    pair_allocations(&reading->profile->engine);
    read_totals(reading, &event_at);
    read_blocks(reading, &event_at, &engine_times);
    map_release(&engine_times);
    map_release(&event_at);
}
