/* The frameworks' memory CSVs: their own allocator's events together with the capture's. */
#include <math.h>

#include "base/sort.h"
#include "export/csv/csv.h"
#include "export/outputs.h"
#include "io/escape.h"

#define BYTES_PER_KB 1024.0

struct memory_rows {
    const struct exporter *exporter;
    memory_event_list events;
    uint32_t *other_pools; /* by event: the last one of the pool that it is summed with */
};

static const struct memory_event NO_EVENT = {.allocated = NOT_RECORDED,
                                             .reserved = NOT_RECORDED,
                                             .active = NOT_RECORDED,
                                             .stream = NOT_RECORDED};

static int64_t bytes_in(const struct table *table, size_t line, const char *column)
{
    const double largest = 0x1p61; /* keeps junk within an integer */
    return column ? (int64_t)fmin(cell_named(table, line, column)->real * BYTES_PER_KB, largest)
                  : NOT_RECORDED;
}

/* From a row of one of the capture's CSVs, given the columns of its time and its two totals. */
static struct memory_event event_from(const struct table *table, size_t line, const char *time,
                                      const char *allocated, const char *reserved)
{
    struct memory_event event = NO_EVENT;
    event.time = cell_named(table, line, time)->integer;
    event.allocated = bytes_in(table, line, allocated);
    event.reserved = bytes_in(table, line, reserved);
    event.device = (uint32_t)cell_named(table, line, "Device_id")->integer;
    event.pool = allocated ? POOL_GRAPH_ENGINE : POOL_APPLICATION;
    return event;
}

static void cell_megabytes(struct row_writer *row, int64_t own, int64_t other)
{
    struct buffer *out = begin_cell(row);
    if (own != NOT_RECORDED || other != NOT_RECORDED)
        put_real(out, ((double)MAX(own, 0) + (double)MAX(other, 0)) / BYTES_PER_KB / BYTES_PER_KB,
                 MOST_DECIMALS);
}

/* `other` is added to it. */
static void cells_totals(struct row_writer *row, const struct memory_event *event,
                         const struct memory_event *other)
{
    cell_megabytes(row, event->allocated, other->allocated);
    cell_megabytes(row, event->reserved, other->reserved);
    cell_megabytes(row, event->active, other->active);
}

static void end_with_place(struct row_writer *row, int64_t stream, uint32_t device)
{
    struct buffer *out = begin_cell(row);
    if (stream != NOT_RECORDED)
        put_signed(out, stream);
    cell_word(row, "NPU:");
    put_unsigned(out, device);
    end_row(row);
}

static void put_record(struct row_writer *row, const struct memory_event *event,
                       const struct memory_event *other)
{
    cell_instant(row, event->time);
    cells_totals(row, event, other);
    end_with_place(row, event->stream != NOT_RECORDED ? event->stream : other->stream,
                   event->device);
}

static void write_record(const void *context, struct row_writer *row, size_t item)
{
    const struct memory_rows *memory = context;
    bool is_torch = memory->exporter->profile->framework.kind == FRAMEWORK_TORCH;
    const char *const pools[] = {is_torch ? "PTA" : "MindSpore", "WORKSPACE", "GE", "APP"};
    const struct memory_event *event = &memory->events.at[item];
    if (event->hidden)
        return;
    cell_word(row, pools[event->pool]);
    put_record(row, event, &NO_EVENT);
    if (event->pool != POOL_FRAMEWORK && event->pool != POOL_GRAPH_ENGINE)
        return;
    uint32_t other = memory->other_pools[item];
    cell_word(row, is_torch ? "PTA+GE" : "MindSpore+GE");
    put_record(row, event, other == NO_INDEX ? &NO_EVENT : &memory->events.at[other]);
}

DEFINE_ORDER(event_before, struct memory_event, a->time < b->time)

static memory_event_list all_events(const struct profile *profile)
{
    const struct table *engine = sampled_csv(profile, "memory_record");
    const struct table *usage = sampled_csv(profile, "npu_mem");
    memory_event_list events = {0};
    if (!engine && !usage)
        return profile->framework.memory;
    array_each (event, &profile->framework.memory)
        array_push(&events, *event);
    for (uint32_t i = 0; engine && i < table_rows(engine); i++)
        array_push(&events, event_from(engine, i, "Timestamp(us)", "Total Allocated(KB)",
                                       "Total Reserved(KB)"));
    for (uint32_t i = 0; usage && i < table_rows(usage); i++)
        if (same_text(cell_named(usage, i, "event")->text, "APP"))
            array_push(&events, event_from(usage, i, "timestamp(us)", NULL, "memory(KB)"));
    array_sort(&events, event_before);
    return events;
}

static void plan_records(const struct exporter *exporter, document_list *documents)
{
    struct memory_rows *memory = memory_zeroed(1, sizeof *memory);
    struct map latest = {0};
    *memory = (struct memory_rows){exporter, .events = all_events(exporter->profile)};
    memory->other_pools = memory_resize(NULL, memory->events.count, sizeof(uint32_t));
    for (uint32_t i = 0; i < memory->events.count; i++) {
        const struct memory_event *event = &memory->events.at[i];
        uint32_t other = event->pool == POOL_FRAMEWORK ? POOL_GRAPH_ENGINE : POOL_FRAMEWORK;
        memory->other_pools[i] = map_get(&latest, pair_key(event->device, other));
        map_put(&latest, pair_key(event->device, event->pool), i);
    }
    add_csv(exporter, documents, MEMORY_RECORD.kind,
            "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),"
            "Stream Ptr,Device Type\n",
            (struct row_source){memory->events.count, write_record, memory});
}

/* The cells from the size on. A release that did not happen is NULL. */
static void put_life(struct row_writer *row,
                     const struct memory_event *const events[MEMORY_ACTIONS])
{
    const struct memory_event *allocation = events[MEMORY_ALLOCATE];
    const struct memory_event *release =
        events[MEMORY_FREE] ? events[MEMORY_FREE] : events[MEMORY_BLOCK_FREE];
    cell_real(row, (double)allocation->size / BYTES_PER_KB);
    cell_instant(row, allocation->time);
    /* The times, then the durations, to which torch_npu gives the tab too. */
    for (int is_duration = 0; is_duration < 2; is_duration++) {
        for (size_t action = MEMORY_FREE; action < MEMORY_ACTIONS; action++) {
            if (events[action])
                cell_instant(row, events[action]->time - is_duration * allocation->time);
            else
                cell_word(row, "");
        }
    }
    cells_totals(row, allocation, &NO_EVENT);
    cells_totals(row, release ? release : &NO_EVENT, &NO_EVENT);
    end_with_place(row, allocation->stream, allocation->device);
}

static void put_engine_block(struct row_writer *row, const struct table *table, size_t line)
{
    int64_t life = cell_named(table, line, "Duration(us)")->integer;
    struct memory_event allocation =
        event_from(table, line, "Allocation Time(us)", "Allocation Total Allocated(KB)",
                   "Allocation Total Reserved(KB)");
    struct memory_event release =
        event_from(table, line, "Allocation Time(us)", "Release Total Allocated(KB)",
                   "Release Total Reserved(KB)");
    allocation.size = bytes_in(table, line, "Size(KB)");
    release.time += life;
    char *name = format_text("cann::%s", cell_named(table, line, "Name")->text);
    put_csv_cell(begin_cell(row), name);
    memory_release(name);
    put_life(row, (const struct memory_event *[]){&allocation, life ? &release : NULL, NULL});
}

struct blocks {
    const struct exporter *exporter;
    const struct table *of_engine; /* or NULL */
};

static void write_block(const void *context, struct row_writer *row, size_t item)
{
    const struct blocks *blocks = context;
    const struct framework *framework = &blocks->exporter->profile->framework;
    if (item >= framework->blocks.count) {
        put_engine_block(row, blocks->of_engine, item - framework->blocks.count);
        return;
    }
    const uint32_t *indices = framework->blocks.at[item].events;
    const struct memory_event *events[MEMORY_ACTIONS] = {&framework->memory.at[indices[0]]};
    for (size_t action = MEMORY_FREE; action < MEMORY_ACTIONS; action++)
        events[action] =
            indices[action] == NO_INDEX ? NULL : &framework->memory.at[indices[action]];
    cell_text(row, events[MEMORY_ALLOCATE]->owner);
    put_life(row, events);
}

static void plan_blocks(const struct exporter *exporter, document_list *documents)
{
    struct blocks *blocks = memory_zeroed(1, sizeof *blocks);
    *blocks = (struct blocks){exporter, sampled_csv(exporter->profile, "operator_memory")};
    size_t count = exporter->profile->framework.blocks.count +
                   (blocks->of_engine ? table_rows(blocks->of_engine) : 0);
    add_csv(exporter, documents, OPERATOR_MEMORY_BLOCKS.kind,
            "Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),"
            "Duration(us),Active Duration(us),Allocation Total Allocated(MB),"
            "Allocation Total Reserved(MB),Allocation Total Active(MB),Release Total Allocated(MB),"
            "Release Total Reserved(MB),Release Total Active(MB),Stream Ptr,Device Type\n",
            (struct row_source){count, write_block, blocks});
}

static void plan_modules(const struct exporter *exporter, document_list *documents)
{
    const struct table *in_kb = sampled_csv(exporter->profile, MODULE_MEMORY_IN_MB.kind);
    struct table *table = table_create(
        MODULE_MEMORY_IN_MB.kind, "Device_id,Component,Timestamp(us),Total Reserved(MB),Device");
    for (uint32_t i = 0; in_kb && i < in_kb->cells.count; i++) {
        const struct cell *cell = &in_kb->cells.at[i];
        if (cell->type == CELL_REAL)
            add_real(table, cell->real / BYTES_PER_KB, 6);
        else
            array_push(&table->cells, *cell);
    }
    add_csv_table(exporter, documents, table);
}

#define NO_MEMORY_DATA "memory was not profiled"

const struct text_output MEMORY_RECORD = {"memory_record", plan_records, NO_MEMORY_DATA};
const struct text_output OPERATOR_MEMORY_BLOCKS = {"operator_memory", plan_blocks, NO_MEMORY_DATA};
const struct text_output MODULE_MEMORY_IN_MB = {"npu_module_mem", plan_modules, NULL};
