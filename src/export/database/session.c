/* Tables about the schema, the machine and the devices as a whole. */
#include "export/database/tables.h"

/* By platform. */
static const struct term CHIP_NAMES[] = {{1, "Ascend910A"}, {4, "Ascend310P"}, {5, "Ascend910B"},
                                         {7, "Ascend310B"}, {15, "Ascend950"}, {0}};

static void write_terms(struct database *db, const struct term *terms)
{
    for (const struct term *term = terms; term->name; term++) {
        db_integer(db, term->code);
        db_text(db, term->name);
    }
}

static void write_enumerations(struct database *db, bool of_run)
{
    static const struct term FRAMEWORK_LEVELS[] = {{KIND_OPERATOR, "op"},
                                                   {KIND_QUEUE, "queue"},
                                                   {KIND_PYTHON, "trace"},
                                                   {KIND_MSTX, "mstx"},
                                                   {0}};
    static const struct term ACTIVITY_TYPES[] = {{COMPUTING, "COMPUTE"},
                                                 {COMMUNICATING, "COMMUNICATION"},
                                                 {EXPOSED_COMMUNICATION, "COMM_NOT_OVERLAP_COMP"},
                                                 {FREE, "FREE"},
                                                 {UINT16_MAX, "RESERVE"},
                                                 {0}};
    static const struct {
        const char *table;
        const struct term *terms;
    } ENUMERATIONS[] = {
        {"ENUM_API_TYPE", API_LEVELS},
        {"ENUM_MODULE", SOFTWARE_MODULES},
        {"ENUM_HCCL_DATA_TYPE", COMM_DATA_TYPES},
        {"ENUM_HCCL_LINK_TYPE", COMM_LINKS},
        {"ENUM_HCCL_TRANSPORT_TYPE", COMM_TRANSPORTS},
        {"ENUM_HCCL_RDMA_TYPE", COMM_RDMA_TYPES},
        {"ENUM_MSTX_EVENT_TYPE", MARK_TYPES},
        {"ENUM_MEMCPY_OPERATION", COPY_DIRECTIONS},
        {"ENUM_OVERLAP_ANALYSIS_TYPE", ACTIVITY_TYPES},
    };
    for (size_t i = 0; i < COUNT_OF(ENUMERATIONS); i++) {
        begin_table(db, ENUMERATIONS[i].table, "id INTEGER PRIMARY KEY, name TEXT");
        write_terms(db, ENUMERATIONS[i].terms);
        if (of_run && ENUMERATIONS[i].terms == API_LEVELS)
            write_terms(db, FRAMEWORK_LEVELS);
    }
}

static void write_machine(struct database *db, const struct exporter *exporter)
{
    const struct setup *setup = &exporter->profile->setup;
    static const char *const SCHEMA[] = {
        "SCHEMA_VERSION",       "1.2.0", "SCHEMA_VERSION_MAJOR", "1",
        "SCHEMA_VERSION_MINOR", "2",     "SCHEMA_VERSION_MICRO", "0"};
    begin_table(db, "META_DATA", "name TEXT, value TEXT");
    for (size_t i = 0; i < COUNT_OF(SCHEMA); i++)
        db_text(db, SCHEMA[i]);
    array_each (cell, &exporter->job_metadata)
        db_text(db, *cell);
    begin_table(db, "SESSION_TIME_INFO", "startTimeNs INTEGER, endTimeNs INTEGER");
    db_integer(db, setup->span.start);
    db_integer(db, setup->span.end);
    begin_table(db, "HOST_INFO", "hostUid TEXT, hostName TEXT");
    db_text(db, *setup->host_uid ? setup->host_uid : "0");
    db_text(db, setup->host_name);
    begin_table(db, "NPU_INFO", "id INTEGER, name TEXT");
    array_each (device, &setup->devices) {
        db_integer(db, device->id);
        const char *name = term_name(CHIP_NAMES, (uint32_t)setup->chip->platform);
        db_text(db, name ? name : "UNKNOWN");
    }
    /* As in the vendor's files, only the framework's knows the rank. */
    begin_table(db, "RANK_DEVICE_MAP", "rankId INTEGER, deviceId INTEGER");
    array_each (device, &setup->devices) {
        db_integer(db, exporter->of_run ? setup->rank : NO_RANK);
        db_integer(db, device->id);
    }
    if (exporter->of_run && !setup->devices.count) {
        db_integer(db, setup->rank);
        db_integer(db, -1);
    }
}

static void db_frequency(struct database *db, uint32_t device, struct level_change level,
                         int64_t die)
{
    db_integer(db, device);
    db_integer(db, level.time);
    db_integer(db, level.value);
    db_integer(db, die);
}

static void write_frequencies(struct database *db, const struct profile *profile)
{
    begin_table(db, "AICORE_FREQ",
                "deviceId INTEGER, timestampNs NUMERIC, freq INTEGER, dieId NUMERIC");
    array_each (device, &profile->devices)
        for (uint32_t i = 0; profile->setup.chip->scales_frequency && i < device->frequencies.count;
             i++)
            db_frequency(db, device->setup->id, device->frequencies.at[i], UNNUMBERED);
    array_each (dies, &profile->series) {
        if (!same_text(dies->kind->name, "die_frequency"))
            continue;
        array_each (point, &dies->points)
            if (!point->hidden)
                db_frequency(db, dies->device->id,
                             (struct level_change){point->time, (uint32_t)*values_at(dies, point)},
                             dies->channels.at[point->channel].id);
    }
}

struct overlap_row {
    struct database *db;
    int64_t id, device;
    enum activity kind;
};

static void write_interval(void *context, struct interval span)
{
    struct overlap_row *row = context;
    db_integer(row->db, row->id++);
    db_integer(row->db, row->device);
    db_integer(row->db, span.start);
    db_integer(row->db, span.end);
    db_integer(row->db, row->kind);
}

static void write_overlap(struct database *db, const struct exporter *exporter)
{
    struct overlap_row row = {.db = db};
    begin_table(
        db, "OVERLAP_ANALYSIS",
        "id INTEGER PRIMARY KEY, deviceId INTEGER, startNs NUMERIC, endNs NUMERIC, type INTEGER");
    for (uint32_t i = 0; i < exporter->profile->devices.count; i++) {
        const struct overlap *overlap = &exporter->overlaps[i];
        row.device = exporter->profile->devices.at[i].setup->id;
        for (row.kind = 0; row.kind < ACTIVITIES; row.kind++)
            walk_activity(overlap, row.kind, 0, count_parts(overlap, row.kind), write_interval,
                          &row);
    }
}

void write_session_tables(struct database *db, const struct exporter *exporter)
{
    write_enumerations(db, exporter->of_run);
    write_machine(db, exporter);
    write_frequencies(db, exporter->profile);
    write_overlap(db, exporter);
}
