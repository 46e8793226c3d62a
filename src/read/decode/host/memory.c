/* task_memory_info: each block that the graph engine allocates or releases for an operator. */
#include "base/sort.h"
#include "read/decode/sampling.h"

struct event {
    instant time;
    uint64_t address, owner, allocated, reserved;
    int64_t bytes; /* negative for a release */
    uint32_t thread, device;
};

typedef ARRAY(struct event) event_list;

static void read_event(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct event event = {.thread = head.thread, .address = read_u64(&in)};
    event.bytes = (int64_t)read_u64(&in);
    event.owner = read_u64(&in);
    event.allocated = read_u64(&in);
    event.reserved = read_u64(&in);
    event.device = read_u32(&in);
    if (host_instant(decoding, head.tick, &event.time))
        array_push((event_list *)decoding->state, event);
}

static void add_totals(struct table *row, const struct event *event)
{
    add_real(row, (double)event->allocated / BYTES_PER_KB, 3);
    add_real(row, (double)event->reserved / BYTES_PER_KB, 3);
}

static void add_record(struct decoding *decoding, const struct event *event)
{
    struct table *row = table_named(
        &decoding->samples.csvs, "memory_record",
        "Device_id,Component,Timestamp(us),Total Allocated(KB),Total Reserved(KB),Device");
    add_integer(row, event->device);
    add_text(row, "GE");
    add_instant(row, event->time);
    add_totals(row, event);
    add_text(row, npu_name(decoding, event->device));
    row = db_row(decoding, "NPU_OP_MEM",
                 "operatorName INTEGER, addr INTEGER, type INTEGER, size INTEGER, timestampNs "
                 "INTEGER, globalTid INTEGER, totalAllocate NUMERIC, totalReserve NUMERIC, "
                 "component INTEGER, deviceId INTEGER");
    add_text(row, hashed_text(decoding, event->owner));
    add_integer(row, (int64_t)event->address);
    add_text(row, event->bytes < 0 ? "release" : "allocate");
    add_whole(row, event->bytes < 0 ? -(double)event->bytes : (double)event->bytes);
    add_instant(row, event->time);
    add_integer(row, (int64_t)pair_key(decoding->setup->pid, event->thread));
    add_integer(row, (int64_t)event->allocated);
    add_integer(row, (int64_t)event->reserved);
    add_text(row, "GE");
    add_integer(row, event->device);
}

/* A block that is never released has zeros, as the vendor prints it. */
static void add_block(struct decoding *decoding, const struct event *allocation,
                      const struct event *release)
{
    struct table *row =
        table_named(&decoding->samples.csvs, "operator_memory",
                    "Device_id,Name,Size(KB),Allocation Time(us),Duration(us),Allocation Total "
                    "Allocated(KB),Allocation Total Reserved(KB),Release Total "
                    "Allocated(KB),Release Total Reserved(KB),Device");
    add_integer(row, allocation->device);
    add_text(row, hashed_text(decoding, allocation->owner));
    add_real(row, (double)allocation->bytes / BYTES_PER_KB, 3);
    add_instant(row, allocation->time);
    add_duration(row, release ? release->time - allocation->time : 0);
    add_totals(row, allocation);
    add_totals(row, release ? release : &(struct event){0});
    add_text(row, npu_name(decoding, allocation->device));
}

DEFINE_ORDER(event_before, struct event, a->time < b->time)

static void finish(struct decoding *decoding)
{
    event_list *events = decoding->state;
    struct interner blocks = {0};
    struct map live = {0};
    uint32_t *release_of =
        memory_zeroed(events->count, sizeof *release_of); /* 0 if there is none */
    array_sort(events, event_before);
    array_each (event, events) {
        const uint64_t identity[] = {event->address, event->owner, event->device};
        uint32_t block = intern(&blocks, identity, sizeof identity),
                 index = array_index(events, event);
        uint32_t allocation =
            event->bytes < 0 ? map_remove(&live, block) : map_put(&live, block, index);
        if (event->bytes < 0 && allocation != NO_INDEX)
            release_of[allocation] = index;
        add_record(decoding, event);
    }
    for (uint32_t i = 0; i < events->count; i++)
        if (events->at[i].bytes > 0)
            add_block(decoding, &events->at[i], release_of[i] ? &events->at[release_of[i]] : NULL);
    array_release(events);
}

const struct kind OPERATOR_MEMORY = {{"additional.task_memory_info"},
                                     ON_HOST,
                                     "allocations or releases are missing",
                                     MARKED_RECORDS(ADDITIONAL_BYTES, is_report),
                                     read_event,
                                     .finish = finish,
                                     .state_bytes = sizeof(event_list),
                                     .csvs = "memory_record,operator_memory"};
