/* msprof_*.db and ascend_pytorch_profiler*.db, which is the same with the framework's tables. */
#include "read/import/database/reading.h"
#include "read/import/formats.h"

static void read_names(struct database_reading *reading)
{
    struct sql_file *file = reading->file;
    for (select_rows(file, "STRING_IDS", "id value"); next_row(file);)
        map_put(&reading->text_of_id, (uint64_t)integer_in(file, 0, -1),
                builder_text(reading->builder, string_in(file, 1)));
}

static void report_flaws(const struct database_reading *reading)
{
    struct builder *builder = reading->builder;
    diagnostic_list *diagnostics = &reading->profile->diagnostics;
    diagnose_count(diagnostics, SEVERITY_WARNING, builder->file, reading->lost_names,
                   "a name is missing from STRING_IDS, and shows as N/A");
    diagnose_count(diagnostics, SEVERITY_WARNING, builder->file, reading->odd_times,
                   "a row's time is missing or impossible, and the row is left out");
    diagnose_count(diagnostics, SEVERITY_WARNING, builder->file, reading->odd_devices,
                   "a row's deviceId is no device's, and the row is left out");
    builder->skipped = reading->odd_times + reading->odd_devices;
    builder->records = reading->file->rows - MIN(reading->file->rows, builder->skipped);
}

static bool holds_profile(struct sql_file *file)
{
    return has_table(file, "TASK") || has_table(file, "CANN_API") ||
           has_table(file, "PYTORCH_API") || has_table(file, "SESSION_TIME_INFO");
}

static void read_tables(struct database_reading *reading)
{
    if (!holds_profile(reading->file)) {
        note_problem(reading->file, "a database, but not a profile's: it has no table TASK, "
                                    "CANN_API or PYTORCH_API");
        return;
    }
    if (!read_session_tables(reading))
        return;
    read_names(reading);
    read_host_tables(reading);
    read_task_tables(reading);
    read_metric_table(reading);
    read_communication_tables(reading);
    read_operator_tables(reading);
    read_memory_tables(reading);
    read_sample_tables(reading);
    report_flaws(reading);
}

static const char *read_database(struct builder *builder, const char *path)
{
    struct sql_file file;
    struct database_reading reading = {&file, builder, .profile = builder->profile};
    /* A second database of the run could only repeat the first. */
    if (!lacks(builder, PART_TASKS))
        return NULL;
    if (open_sql_file(&file, path))
        read_tables(&reading);
    map_release(&reading.text_of_id);
    map_release(&reading.call_of_id);
    map_release(&reading.run_of_id);
    array_release(&reading.runs);
    return close_sql_file(&file);
}

static bool is_database(const struct file_head *head)
{
    struct sql_file file;
    if (!begins_as_sqlite(head->bytes))
        return false;
    bool is_ours = open_sql_file(&file, head->path) && holds_profile(&file);
    close_sql_file(&file);
    return is_ours;
}

static bool is_framework_database(const struct file_head *head)
{
    return format_by_name(basename(head->path)) == format_by_name("ascend_pytorch_profiler.db") &&
           is_database(head);
}

/* The framework's comes first, as it holds all that the capture's does. */
#define DATABASE_PARTS                                                                             \
    (PART_TASKS | PART_KERNEL_DETAILS | PART_COLLECTIVES | PART_TRANSFERS | PART_CALLS)

const struct exported_format FRAMEWORK_DATABASE_FORMAT = {
    .name = "database",
    .patterns = "ascend_pytorch_profiler*.db ascend_mindspore_profiler*.db",
    .parts = DATABASE_PARTS | PART_OPERATORS | PART_MEMORY,
    .recognizes = is_framework_database,
    .read = read_database};

const struct exported_format DATABASE_FORMAT = {.name = "database",
                                                .patterns = "msprof_*.db msprof.db",
                                                .parts = DATABASE_PARTS,
                                                .recognizes = is_database,
                                                .read = read_database};
