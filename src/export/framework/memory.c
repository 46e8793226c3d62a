/* The frameworks' memory CSVs: their own allocator's events together with the capture's. */
#include "base/sort.h"
#include "export/csv/csv.h"
#include "export/sampled/forms.h"
#include "io/escape.h"

struct memory_rows {
    const struct exporter *exporter;
    memory_event_list events;
    uint32_t *other_pools; /* by event: the last one of the pool that it is summed with */
};

static const struct memory_event NO_EVENT = {.allocated = NOT_RECORDED,
                                             .reserved = NOT_RECORDED,
                                             .active = NOT_RECORDED,
                                             .stream = NOT_RECORDED};

static void cell_megabytes(struct row_writer *row, int64_t own, int64_t other)
{
    struct buffer *out = begin_cell(row);
    if (own != NOT_RECORDED || other != NOT_RECORDED)
        put_real(out, ((double)MAX(own, 0) + (double)MAX(other, 0)) / BYTES_PER_MIB, MOST_DECIMALS);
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

static void add_application(memory_event_list *events, const struct series *series)
{
    const double largest = 0x1p61; /* keeps junk within an integer */
    uint32_t total = find_quantity(series->kind, "total");
    array_each (point, &series->points) {
        if (point->hidden || !same_text(series->channels.at[point->channel].name, "app"))
            continue;
        struct memory_event *event = array_add(events, NO_EVENT);
        event->time = point->time;
        event->reserved = (int64_t)MIN(values_at(series, point)[total], largest);
        event->device = series->device->id;
        event->pool = POOL_APPLICATION;
    }
}

static memory_event_list all_events(const struct profile *profile)
{
    memory_event_list events = {0};
    if (!profile->engine.memory.count && !profile->series.count)
        return profile->framework.memory;
    array_each (event, &profile->framework.memory)
        array_push(&events, *event);
    array_each (event, &profile->engine.memory)
        array_push(&events, *event);
    array_each (series, &profile->series)
        if (same_text(series->kind->name, "npu_memory"))
            add_application(&events, series);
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
    cell_real(row, (double)allocation->size / BYTES_PER_KIB);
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

/* The framework's, and then the graph engine's. */
static void write_block(const void *context, struct row_writer *row, size_t item)
{
    const struct profile *profile = context;
    const struct framework *framework = &profile->framework;
    bool of_engine = item >= framework->blocks.count;
    const memory_event_list *all = of_engine ? &profile->engine.memory : &framework->memory;
    const uint32_t *indices = of_engine
                                  ? profile->engine.blocks.at[item - framework->blocks.count].events
                                  : framework->blocks.at[item].events;
    const struct memory_event *events[MEMORY_ACTIONS] = {&all->at[indices[0]]};
    for (size_t action = MEMORY_FREE; action < MEMORY_ACTIONS; action++)
        events[action] = indices[action] == NO_INDEX ? NULL : &all->at[indices[action]];
    if (of_engine) {
        char *name = format_text("cann::%s", profile_text(profile, events[MEMORY_ALLOCATE]->owner));
        put_csv_cell(begin_cell(row), name);
        memory_release(name);
    } else {
        cell_text(row, events[MEMORY_ALLOCATE]->owner);
    }
    put_life(row, events);
}

static void plan_blocks(const struct exporter *exporter, document_list *documents)
{
    size_t count =
        exporter->profile->framework.blocks.count + exporter->profile->engine.blocks.count;
    add_csv(exporter, documents, OPERATOR_MEMORY_BLOCKS.kind,
            "Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),"
            "Duration(us),Active Duration(us),Allocation Total Allocated(MB),"
            "Allocation Total Reserved(MB),Allocation Total Active(MB),Release Total Allocated(MB),"
            "Release Total Reserved(MB),Release Total Active(MB),Stream Ptr,Device Type\n",
            (struct row_source){count, write_block, exporter->profile});
}

static void plan_modules(const struct exporter *exporter, document_list *documents)
{
    const struct table_form form = {
        MODULE_MEMORY_IN_MB.kind,
        .columns = COLUMNS(CSV_DEVICE, {"Component", .text = "{Name}"},
                           {"Timestamp(us)", .from = SAMPLE_TIME},
                           {"Total Reserved(MB)", FLOORED, .of = "reserved", MIB, .decimals = 6},
                           {"Device", .text = "NPU:{device}"})};
    add_csv_table(exporter, documents, table_of_kind(exporter->profile, "module_memory", &form));
}

#define NO_MEMORY_DATA "memory was not profiled"

const struct text_output MEMORY_RECORD = {"memory_record", plan_records, NO_MEMORY_DATA};
const struct text_output OPERATOR_MEMORY_BLOCKS = {"operator_memory", plan_blocks, NO_MEMORY_DATA};
const struct text_output MODULE_MEMORY_IN_MB = {"npu_module_mem", plan_modules, NULL};
