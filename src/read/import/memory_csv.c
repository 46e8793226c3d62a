/* operator_memory.csv has the life of each block, and memory_record.csv the totals over time. */
#include <math.h>

#include "base/number.h"
#include "read/import/formats.h"

enum { BYTES_PER_KB = 1024, BYTES_PER_MB = 1024 * 1024, TOTALS = 3 };

// clang-format off
enum block_column {
    BLOCK_SIZE, ALLOCATED_AT, OWNER, RELEASED_AT, BLOCK_RELEASED_AT, BLOCK_STREAM, BLOCK_DEVICE,
    AT_ALLOCATION, AT_RELEASE = AT_ALLOCATION + TOTALS, BLOCK_COLUMNS = AT_RELEASE + TOTALS
};
enum record_column {
    RECORDED_AT, COMPONENT, RECORD_STREAM, RECORD_DEVICE, AT_RECORD, RECORD_COLUMNS = AT_RECORD + TOTALS
};

static const char *const BLOCK_HEADINGS[BLOCK_COLUMNS] = {
    "Size(KB)", "Allocation Time(us)", "Name", "Release Time(us)", "Active Release Time(us)",
    "Stream Ptr", "Device Type", "Allocation Total Allocated(MB)", "Allocation Total Reserved(MB)",
    "Allocation Total Active(MB)", "Release Total Allocated(MB)", "Release Total Reserved(MB)",
    "Release Total Active(MB)"};
static const char *const RECORD_HEADINGS[RECORD_COLUMNS] = {
    "Timestamp(us)", "Component", "Stream Ptr", "Device Type", "Total Allocated(MB)",
    "Total Reserved(MB)", "Total Active(MB)"};
// clang-format on

static int64_t bytes_in(struct sheet *sheet, uint32_t column, double unit)
{
    double amount = real_in(sheet, cell_of(sheet, column));
    return amount >= 0 && amount < 1e12 ? llround(amount * unit) : NOT_RECORDED;
}

/* The column after the stream's is the device's, as in NPU:0. */
static struct memory_event event_in(struct sheet *sheet, uint32_t totals, uint32_t stream)
{
    const char *place = cell_of(sheet, stream + 1);
    uint64_t device = 0, pointer;
    parse_unsigned(place + strcspn(place, "0123456789"), &device);
    bool has_stream = parse_unsigned(cell_of(sheet, stream), &pointer) && pointer <= INT64_MAX;
    return (struct memory_event){.size = NOT_RECORDED,
                                 .allocated = bytes_in(sheet, totals, BYTES_PER_MB),
                                 .reserved = bytes_in(sheet, totals + 1, BYTES_PER_MB),
                                 .active = bytes_in(sheet, totals + 2, BYTES_PER_MB),
                                 .stream = has_stream ? (int64_t)pointer : NOT_RECORDED,
                                 .device = (uint32_t)device,
                                 .owner = TEXT_EMPTY};
}

/* The file has no addresses, so each block is given its row's number for one. */
static const char *take_block(struct sheet *sheet)
{
    static const enum block_column TIMES[MEMORY_ACTIONS] = {ALLOCATED_AT, RELEASED_AT,
                                                            BLOCK_RELEASED_AT};
    const char *owner = cell_of(sheet, OWNER);
    instant times[MEMORY_ACTIONS];
    for (enum memory_action action = 0; action < MEMORY_ACTIONS; action++) {
        times[action] = NO_INSTANT;
        const char *flaw = is_blank(cell_of(sheet, TIMES[action]))
                               ? NULL
                               : read_amount(sheet, TIMES[action], &times[action]);
        if (flaw)
            return flaw;
    }
    for (enum memory_action action = 0; action < MEMORY_ACTIONS; action++) {
        if (times[action] == NO_INSTANT)
            continue;
        struct memory_event event =
            event_in(sheet, action == MEMORY_ALLOCATE ? AT_ALLOCATION : AT_RELEASE, BLOCK_STREAM);
        event.time = times[action];
        event.address = sheet->builder->records + 1;
        event.size = bytes_in(sheet, BLOCK_SIZE, BYTES_PER_KB);
        event.action = (uint8_t)action;
        event.pool = starts_with(owner, "cann::") ? POOL_GRAPH_ENGINE : POOL_FRAMEWORK;
        event.owner = builder_text(sheet->builder, owner);
        add_memory_event(sheet->builder, event);
    }
    return NULL;
}

/* Where the blocks are known, only the whole process's total adds to them. */
static const char *take_record(struct sheet *sheet)
{
    const char *component = cell_of(sheet, COMPONENT);
    struct memory_event event = event_in(sheet, AT_RECORD, RECORD_STREAM);
    const char *flaw = read_amount(sheet, RECORDED_AT, &event.time);
    event.external = true; /* of no block */
    event.pool = strcasecmp(component, "APP") == 0         ? POOL_APPLICATION
                 : strcasecmp(component, "GE") == 0        ? POOL_GRAPH_ENGINE
                 : strcasecmp(component, "WORKSPACE") == 0 ? POOL_WORKSPACE
                                                           : POOL_FRAMEWORK;
    if (!flaw && !strchr(component, '+') &&
        (event.pool == POOL_APPLICATION || lacks(sheet->builder, PART_MEMORY)))
        add_memory_event(sheet->builder, event);
    return flaw;
}

static const struct sheet_layout BLOCKS = {.what = "operator_memory.csv",
                                           .headings = BLOCK_HEADINGS,
                                           .columns = BLOCK_COLUMNS,
                                           .required = ALLOCATED_AT + 1,
                                           .numbers = 1 << BLOCK_SIZE | 1 << ALLOCATED_AT |
                                                      1 << AT_ALLOCATION,
                                           .key = ALLOCATED_AT,
                                           .take = take_block};

static const struct sheet_layout RECORDS = {.what = "memory_record.csv",
                                            .headings = RECORD_HEADINGS,
                                            .columns = RECORD_COLUMNS,
                                            .required = COMPONENT + 1,
                                            .numbers = 1 << RECORDED_AT | 1 << AT_RECORD,
                                            .key = RECORDED_AT,
                                            .take = take_record};

static const char *read_records(struct builder *builder, const char *path)
{
    if (array_find(event, &builder->profile->framework.memory, event->pool == POOL_APPLICATION))
        return NULL; /* a richer file had these too */
    return read_sheet(&RECORDS, builder, path, NULL);
}

const struct exported_format MEMORY_BLOCKS_FORMAT = {.name = "operator_memory",
                                                     .patterns = "operator_memory.csv",
                                                     .parts = PART_MEMORY,
                                                     .is_companion = true,
                                                     .sheet = &BLOCKS};

const struct exported_format MEMORY_RECORDS_FORMAT = {.name = "memory_record",
                                                      .patterns = "memory_record.csv",
                                                      .parts = PART_MEMORY | PART_MEMORY_TOTALS,
                                                      .is_companion = true,
                                                      .sheet = &RECORDS,
                                                      .read = read_records};
