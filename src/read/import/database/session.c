/* The tables about the schema, the machine and the devices as a whole. */
#include "base/number.h"
#include "read/import/database/reading.h"

static bool check_schema(struct database_reading *reading)
{
    enum { MAJOR = 1, NEWEST_MINOR = 2 };
    struct sql_file *file = reading->file;
    for (select_rows(file, "META_DATA", "? name value"); next_row(file);) {
        if (!same_text(string_in(file, 0), "SCHEMA_VERSION"))
            continue;
        const char *version = string_in(file, 1), *at = version;
        uint64_t major = 0, minor = 0;
        if (!scan_unsigned(&at, &major) || major != MAJOR) {
            note_problem(file, format_text("has schema %.20s, and only 1.x can be read", version));
            return false;
        }
        if (*at++ == '.' && scan_unsigned(&at, &minor) && minor > NEWEST_MINOR)
            diagnose_format(&reading->profile->diagnostics, SEVERITY_NOTE, reading->builder->file,
                            "has schema %.20s; what it adds to 1.2 is not read", version);
        break;
    }
    return true;
}

static const char *kept_string(struct database_reading *reading, int column)
{
    return profile_text(reading->profile,
                        builder_text(reading->builder, string_in(reading->file, column)));
}

/* Models add to these names, as in Ascend910B4. */
static const struct chip *chip_named(const char *name)
{
    static const struct term PLATFORMS[] = {{1, "Ascend910A"},
                                            {4, "Ascend310P"},
                                            {5, "Ascend910B"},
                                            {5, "Ascend910_93"},
                                            {7, "Ascend310B"},
                                            {15, "Ascend950"},
                                            {0}};
    for (const struct term *platform = PLATFORMS; platform->name; platform++)
        if (starts_with(name, platform->name))
            return chip_for_platform(platform->code);
    return NULL;
}

static void read_machine(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    struct setup *setup = &reading->profile->setup;
    for (select_rows(file, "HOST_INFO", "? hostUid hostName"); next_row(file);) {
        setup->host_uid = kept_string(reading, 0);
        setup->host_name = kept_string(reading, 1);
    }
    for (select_rows(file, "NPU_INFO", "id ? name"); next_row(file);) {
        const struct chip *chip = chip_named(string_in(file, 1));
        setup->chip = chip ? chip : setup->chip;
        if (integer_in(file, 0, -1) >= 0)
            device_in(reading, 0);
    }
    for (select_rows(file, "RANK_DEVICE_MAP", "? rankId"); next_row(file);) {
        int64_t rank = integer_in(file, 0, NO_RANK);
        if (rank >= 0 && rank < INT32_MAX)
            setup->rank = rank;
    }
}

bool read_session_tables(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    struct interval span;
    if (!check_schema(reading))
        return false;
    read_machine(reading);
    /* A job that was killed has no end, which is no flaw of the file. */
    uint64_t odd_times = reading->odd_times;
    for (select_rows(file, "SESSION_TIME_INFO", "? startTimeNs endTimeNs"); next_row(file);)
        if (span_in(reading, 0, &span))
            reading->profile->setup.span = span;
    reading->odd_times = odd_times;
    return true;
}
