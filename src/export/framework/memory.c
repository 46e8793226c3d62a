/* The frameworks' memory CSVs: their own allocator's events together with the capture's. */
#include "export/csv/csv.h"
#include "export/framework/allocator.h"
#include "export/sampled/forms.h"
#include "io/escape.h"

struct memory_rows {
    const struct exporter *exporter;
    struct memory_history history;
};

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
    const struct profile *profile = memory->exporter->profile;
    const struct memory_event *event = &memory->history.events.at[item];
    if (event->hidden)
        return;
    cell_word(row, pool_name(profile, event->pool));
    put_record(row, event, &NO_MEMORY_EVENT);
    const struct memory_event *other = summed_with(&memory->history, item);
    if (!other)
        return;
    cell_word(row, summed_pools_name(profile));
    put_record(row, event, other);
}

static void plan_records(const struct exporter *exporter, document_list *documents)
{
    struct memory_rows *memory =
        lasting((struct memory_rows){exporter, merge_memory_events(exporter->profile)});
    add_csv(exporter, documents, MEMORY_RECORD.kind,
            "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Total Active(MB),"
            "Stream Ptr,Device Type\n",
            (struct row_source){memory->history.events.count, write_record, memory});
}

/* The cells from the size on. */
static void put_life(struct row_writer *row, const struct block_life *life)
{
    const struct memory_event *const *events = life->events, *allocation = events[MEMORY_ALLOCATE];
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
    cells_totals(row, allocation, &NO_MEMORY_EVENT);
    cells_totals(row, life->release, &NO_MEMORY_EVENT);
    end_with_place(row, allocation->stream, allocation->device);
}

static void write_block(const void *context, struct row_writer *row, size_t item)
{
    const struct profile *profile = context;
    struct block_life life = life_of_block(profile, item);
    text_id owner = life.events[MEMORY_ALLOCATE]->owner;
    if (life.of_engine) {
        char *name = format_text("cann::%s", profile_text(profile, owner));
        put_csv_cell(begin_cell(row), name);
        memory_release(name);
    } else {
        cell_text(row, owner);
    }
    put_life(row, &life);
}

static void plan_blocks(const struct exporter *exporter, document_list *documents)
{
    add_csv(exporter, documents, OPERATOR_MEMORY_BLOCKS.kind,
            "Name,Size(KB),Allocation Time(us),Release Time(us),Active Release Time(us),"
            "Duration(us),Active Duration(us),Allocation Total Allocated(MB),"
            "Allocation Total Reserved(MB),Allocation Total Active(MB),Release Total Allocated(MB),"
            "Release Total Reserved(MB),Release Total Active(MB),Stream Ptr,Device Type\n",
            (struct row_source){count_blocks(exporter->profile), write_block, exporter->profile});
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
