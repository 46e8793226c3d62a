/* COMMUNICATION_OP and COMMUNICATION_TASK_INFO: collectives, and the tasks that did their work. */
#include "base/sort.h"
#include "read/import/database/reading.h"

struct collective_row {
    struct collective collective;
    int64_t device_id; /* the first schema has none: its tasks tell */
    uint32_t place;    /* in that device, once it is added */
};

struct transfer_row {
    instant start; /* of its collective */
    uint32_t row, first_run, movement;
    bool is_master;
};

enum { TRANSPORTS, LINKS, DATA_TYPES, RDMA_TYPES, ENUMERATIONS };

struct collective_reading {
    struct database_reading *reading;
    struct map codes[ENUMERATIONS], row_of_id, hash_of_group;
    ARRAY(struct collective_row) rows;
    ARRAY(struct transfer_row) transfers;
    uint64_t unmatched;
};

/* Schemas number these differently, so the names count. */
static void read_enumerations(struct collective_reading *all)
{
    static const struct {
        const char *table;
        const struct term *terms;
    } TABLES[ENUMERATIONS] = {{"ENUM_HCCL_TRANSPORT_TYPE", COMM_TRANSPORTS},
                              {"ENUM_HCCL_LINK_TYPE", COMM_LINKS},
                              {"ENUM_HCCL_DATA_TYPE", COMM_DATA_TYPES},
                              {"ENUM_HCCL_RDMA_TYPE", COMM_RDMA_TYPES}};
    struct sql_file *file = all->reading->file;
    for (size_t i = 0; i < ENUMERATIONS; i++) {
        for (select_rows(file, TABLES[i].table, "id name"); next_row(file);) {
            const char *name = string_in(file, 1);
            for (const struct term *term = TABLES[i].terms; term->name; term++)
                if (same_text(term->name, name))
                    map_put(&all->codes[i], (uint64_t)integer_in(file, 0, -1), term->code);
        }
    }
}

static uint16_t code_in(struct collective_reading *all, int column, size_t enumeration)
{
    uint64_t code = (uint64_t)integer_in(all->reading->file, column, COMM_NOT_REPORTED);
    uint32_t ours = map_get(&all->codes[enumeration], code);
    return (uint16_t)(ours != NO_INDEX ? ours : MIN(code, COMM_INVALID));
}

static text_id hash_of_group(struct collective_reading *all, const struct collective *collective)
{
    struct profile *profile = all->reading->profile;
    text_id group = collective->request.group, known = map_get(&all->hash_of_group, group);
    if (known != NO_INDEX)
        return known;
    const char *name = profile_text(profile, collective->name);
    known = afford(all->reading->file, strlen(name))
                ? hash_of_group_name(&profile->texts, group, name)
                : group;
    map_put(&all->hash_of_group, group, known);
    return known;
}

static void read_collectives(struct collective_reading *all)
{
    // clang-format off
    enum { START, END, NAME, ID, CONNECTION, GROUP, RELAY, RETRY, DATA_TYPE, ALGORITHM, COUNT, TYPE,
           DEVICE, RANKS };
    // clang-format on
    struct database_reading *reading = all->reading;
    struct sql_file *file = reading->file;
    select_rows(file, "COMMUNICATION_OP",
                "startNs endNs opName ? opId connectionId groupName relay retry dataType algType "
                "count opType deviceId rankSize");
    while (next_row(file)) {
        struct collective collective = {
            .request = {.count = (uint64_t)integer_in(file, COUNT, -1),
                        .algorithm = name_in(reading, ALGORITHM, TEXT_NA),
                        .group = name_in(reading, GROUP, TEXT_NA),
                        .data_type = code_in(all, DATA_TYPE, DATA_TYPES),
                        .relay = (int8_t)integer_in(file, RELAY, -1),
                        .retry = (int8_t)integer_in(file, RETRY, -1)},
            .name = name_in(reading, NAME, TEXT_NA),
            .op_type = name_in(reading, TYPE, TEXT_NA),
            .call = lookup_in(reading, CONNECTION, &reading->call_of_id),
            .ranks = (uint32_t)integer_in(file, RANKS, 0)};
        int64_t device = integer_in(file, DEVICE, ANY_DEVICE);
        if (!span_in(reading, START, &collective.span) || !device_in(reading, DEVICE))
            continue;
        collective.request.group_hash = hash_of_group(all, &collective);
        map_put(&all->row_of_id, (uint64_t)integer_in(file, ID, -1), all->rows.count);
        array_push(&all->rows, (struct collective_row){collective, device, NO_INDEX});
    }
}

// clang-format off
enum { TASK_ID, OP_ID, TASK_NAME, PLANE, NOTIFY, RDMA, SOURCE, DESTINATION, TRANSPORT, SIZE,
       TASK_DATA_TYPE, LINK, IS_MASTER };
// clang-format on

static struct movement movement_in(struct collective_reading *all, const struct collective *of)
{
    struct sql_file *file = all->reading->file;
    text_id name = name_in(all->reading, TASK_NAME, TEXT_NA);
    return (struct movement){.notify = (uint64_t)integer_in(file, NOTIFY, -1),
                             .bytes = (uint64_t)integer_in(file, SIZE, -1),
                             .estimated_us = -1,
                             .name = name,
                             .group_hash = of->request.group_hash,
                             .group = of->request.group,
                             .local_rank = (uint32_t)integer_in(file, SOURCE, -1),
                             .remote_rank = (uint32_t)integer_in(file, DESTINATION, -1),
                             .ranks = of->ranks,
                             .plane = (int32_t)integer_in(file, PLANE, NO_PLANE),
                             .transport = code_in(all, TRANSPORT, TRANSPORTS),
                             .link = code_in(all, LINK, LINKS),
                             .data_type = code_in(all, TASK_DATA_TYPE, DATA_TYPES),
                             .rdma = code_in(all, RDMA, RDMA_TYPES),
                             .reported = name != TEXT_NA};
}

static void read_transfers(struct collective_reading *all)
{
    struct database_reading *reading = all->reading;
    struct sql_file *file = reading->file;
    select_rows(file, "COMMUNICATION_TASK_INFO",
                "globalTaskId opId ? taskType planeId notifyId rdmaType srcRank dstRank "
                "transportType size dataType linkType isMaster");
    while (next_row(file)) {
        uint32_t run = lookup_in(reading, TASK_ID, &reading->run_of_id);
        uint32_t index = lookup_in(reading, OP_ID, &all->row_of_id);
        if (run == NO_INDEX || index == NO_INDEX) {
            all->unmatched++;
            continue;
        }
        struct collective_row *row = &all->rows.at[index];
        struct movement movement = movement_in(all, &row->collective);
        if (row->device_id < 0)
            row->device_id = reading->profile->setup.devices.at[reading->runs.at[run].device].id;
        /* Where the file does not say: the main stream is plane 0, and a graph runs on it whole. */
        bool seems_master =
            movement.plane <= 0 || task_of_run(reading, run)->id.context != NO_CONTEXT;
        array_push(&all->transfers,
                   (struct transfer_row){.start = row->collective.span.start,
                                         .row = index,
                                         .first_run = run,
                                         .movement = add_movement(reading->builder, movement),
                                         .is_master = integer_in(file, IS_MASTER, seems_master)});
    }
}

/* By call: whether it launched a kernel that drives a collective from the AI CPU. */
static bool *find_driving_calls(const struct profile *profile)
{
    bool *drives = memory_zeroed(profile->calls.count, sizeof *drives);
    array_each (launch, &profile->launches) {
        const struct kernel *kernel = kernel_of(profile, launch);
        if (kernel && launch->call != NO_INDEX && kernel->flags & KERNEL_SCHEDULES)
            drives[launch->call] = true;
    }
    return drives;
}

static void add_collectives(struct collective_reading *all)
{
    struct builder *builder = all->reading->builder;
    struct profile *profile = builder->profile;
    bool *drives = find_driving_calls(profile);
    array_each (row, &all->rows) {
        const struct collective *read = &row->collective;
        struct device *device = device_for(builder, row->device_id);
        struct collective *collective = add_collective(builder, device, read->name, read->span);
        collective->request = read->request;
        collective->op_type = read->op_type;
        collective->call = read->call;
        collective->ranks = read->ranks;
        row->place = array_index(&device->collectives, collective);
        if (read->call == NO_INDEX)
            continue;
        /* That of an MC2 operator has such a kernel, and no request of its own. */
        collective->fused = drives[read->call] && read->request.data_type == COMM_NOT_REPORTED &&
                            !starts_with(profile_text(profile, read->name), "hcom_");
        struct call *call = &profile->calls.at[read->call];
        call->flags |= CALL_STARTS_FLOW;
        if (site_of(profile, call)->item == TEXT_NA)
            set_call_item(profile, call, read->op_type);
    }
    memory_release(drives);
}

/* The first of a task's runs that no earlier collective has taken or left behind. */
static uint32_t take_run(const struct database_reading *reading, struct map *last_taken,
                         uint32_t first, struct interval span)
{
    uint32_t last = map_get(last_taken, first);
    uint32_t run = last == NO_INDEX ? first : reading->runs.at[last].next;
    if (run == NO_INDEX)
        return run;
    for (uint32_t next; (next = reading->runs.at[run].next) != NO_INDEX &&
                        task_end(task_of_run(reading, run)) < span.start &&
                        task_of_run(reading, next)->start <= span.end;)
        run = next;
    map_put(last_taken, first, run);
    return run;
}

DEFINE_ORDER(transfer_before, struct transfer_row, a->start < b->start)

static void add_transfers(struct collective_reading *all)
{
    struct database_reading *reading = all->reading;
    struct profile *profile = reading->profile;
    struct map last_taken = {0};
    array_sort(&all->transfers, transfer_before);
    array_each (transfer, &all->transfers) {
        const struct collective_row *row = &all->rows.at[transfer->row];
        struct device *device = device_for(reading->builder, row->device_id);
        uint32_t run = take_run(reading, &last_taken, transfer->first_run, row->collective.span);
        if (run == NO_INDEX || &profile->devices.at[reading->runs.at[run].device] != device) {
            all->unmatched++;
            continue;
        }
        struct launch *launch = &profile->launches.at[task_of_run(reading, run)->launch];
        launch->movement = transfer->movement;
        device->collectives.at[row->place].model = kind_of_launch(profile, launch)->model;
        add_transfer(reading->builder, device, row->place, reading->runs.at[run].task,
                     transfer->is_master);
    }
    map_release(&last_taken);
}

void read_communication_tables(struct database_reading *reading)
{
    struct collective_reading all = {.reading = reading};
    read_enumerations(&all);
    read_collectives(&all);
    read_transfers(&all);
    add_collectives(&all);
    add_transfers(&all);
    diagnose_count(&reading->profile->diagnostics, SEVERITY_WARNING, reading->builder->file,
                   all.unmatched,
                   "a row of COMMUNICATION_TASK_INFO belongs to no task or no collective; some "
                   "communication is missing");
    array_release(&all.rows);
    array_release(&all.transfers);
    map_release(&all.row_of_id);
}
