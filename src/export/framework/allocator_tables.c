#include "export/framework/allocator.h"
#include "export/framework/profile_database.h"

static void db_recorded(struct database *db, int64_t value)
{
    db_integer_if(db, value != NOT_RECORDED, value);
}

static void db_sum(struct database *db, int64_t own, int64_t other)
{
    db_integer_if(db, own != NOT_RECORDED || other != NOT_RECORDED,
                  (int64_t)((uint64_t)MAX(own, 0) + (uint64_t)MAX(other, 0)));
}

/* `other` is added to it. */
static void db_totals(struct database *db, const struct memory_event *event,
                      const struct memory_event *other)
{
    db_sum(db, event->allocated, other->allocated);
    db_sum(db, event->reserved, other->reserved);
    db_sum(db, event->active, other->active);
}

static void write_record(struct database *db, const char *pool, const struct memory_event *event,
                         const struct memory_event *other)
{
    db_string(db, pool);
    db_integer(db, event->time);
    db_totals(db, event, other);
    db_recorded(db, event->stream != NOT_RECORDED ? event->stream : other->stream);
    db_integer(db, event->device);
}

/* The application's totals are in the capture's NPU_MEM. */
static void write_records(struct database *db, const struct profile *profile)
{
    struct memory_history history = merge_memory_events(profile);
    begin_table(db, "MEMORY_RECORD",
                "component INTEGER, timestamp INTEGER, totalAllocated INTEGER, totalReserved "
                "INTEGER, totalActive INTEGER, streamPtr INTEGER, deviceId INTEGER");
    array_each (event, &history.events) {
        if (event->hidden || event->pool == POOL_APPLICATION)
            continue;
        write_record(db, pool_name(profile, event->pool), event, &NO_MEMORY_EVENT);
        const struct memory_event *other =
            summed_with(&history, array_index(&history.events, event));
        if (other)
            write_record(db, summed_pools_name(profile), event, other);
    }
    memory_release(history.other_pools);
}

static void write_block(struct database *db, const struct block_life *life)
{
    const struct memory_event *allocation = life->events[MEMORY_ALLOCATE];
    db_name(db, allocation->owner);
    db_integer(db, allocation->size);
    db_integer(db, allocation->time);
    for (int is_duration = 0; is_duration < 2; is_duration++) {
        for (size_t action = MEMORY_FREE; action < MEMORY_ACTIONS; action++) {
            const struct memory_event *event = life->events[action];
            db_integer_if(db, event, event ? event->time - is_duration * allocation->time : 0);
        }
    }
    db_totals(db, allocation, &NO_MEMORY_EVENT);
    db_totals(db, life->release, &NO_MEMORY_EVENT);
    db_recorded(db, allocation->stream);
    db_integer(db, allocation->device);
}

void write_allocator_tables(struct database *db, const struct profile *profile)
{
    write_records(db, profile);
    begin_table(db, "OP_MEMORY",
                "name INTEGER, size INTEGER, allocationTime INTEGER, releaseTime INTEGER, "
                "activeReleaseTime INTEGER, duration INTEGER, activeDuration INTEGER, "
                "allocationTotalAllocated INTEGER, allocationTotalReserved INTEGER, "
                "allocationTotalActive INTEGER, releaseTotalAllocated INTEGER, "
                "releaseTotalReserved INTEGER, releaseTotalActive INTEGER, streamPtr INTEGER, "
                "deviceId INTEGER");
    for (size_t block = 0; block < count_blocks(profile); block++) {
        struct block_life life = life_of_block(profile, block);
        write_block(db, &life);
    }
}
