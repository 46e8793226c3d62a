/* A framework's analysis.db, with or without the column deviceId. */
#include <math.h>

#include "read/import/database/sql_file.h"
#include "read/import/formats.h"
#include "read/import/stating.h"

static double amount_in(struct sql_file *file, int column)
{
    double number = number_in(file, column);
    return number >= 0 && number < 1e18 ? number : NAN;
}

static void read_steps(struct sql_file *file, struct builder *builder)
{
    select_rows(file, "StepTraceTime",
                "step computing communication_not_overlapped free ? overlapped deviceId");
    while (next_row(file)) {
        struct stated_step step = {.number = parse_step(string_in(file, 0)),
                                   .computing = amount_in(file, 1),
                                   .exposed = amount_in(file, 2),
                                   .free = amount_in(file, 3),
                                   .overlapped = amount_in(file, 4)};
        const char *flaw =
            isnan(step.computing + step.exposed + step.free)
                ? "it holds a time that is not a number"
                : state_step(builder, device_for(builder, parse_step(string_in(file, 5))), step);
        builder->records += !flaw;
        if (flaw && !file->problem)
            note_problem(file, format_text("a row of StepTraceTime is left out: %s", flaw));
    }
}

static void read_exchanges(struct sql_file *file, struct builder *builder)
{
    struct exchange_reading reading = begin_exchanges(builder);
    select_rows(file, "CommAnalyzerTime",
                "step hccl_op_name group_name elapse_time wait_time ? start_timestamp");
    while (next_row(file))
        state_collective(&reading, (struct exchange_row){.step = parse_step(string_in(file, 0)),
                                                         .name = string_in(file, 1),
                                                         .group = string_in(file, 2),
                                                         .elapsed_ms = amount_in(file, 3),
                                                         .wait_ms = amount_in(file, 4),
                                                         .start_us = amount_in(file, 5)});
    select_rows(file, "CommAnalyzerMatrix",
                "hccl_op_name group_name transport_type src_rank dst_rank transit_size "
                "transit_time ? step");
    while (next_row(file))
        state_link(&reading, string_in(file, 0),
                   (struct stated_link){.group = builder_text(builder, string_in(file, 1)),
                                        .transport = builder_text(builder, string_in(file, 2)),
                                        .source = parse_step(string_in(file, 3)),
                                        .destination = parse_step(string_in(file, 4)),
                                        .megabytes = amount_in(file, 5),
                                        .milliseconds = amount_in(file, 6),
                                        .step = parse_step(string_in(file, 7))});
    note_problem(file, end_exchanges(&reading));
}

static const char *read_analysis(struct builder *builder, const char *path)
{
    struct sql_file file;
    if (open_sql_file(&file, path))
        read_steps(&file, builder);
    if (builder->giving)
        read_exchanges(&file, builder);
    const char *problem = close_sql_file(&file);
    return problem || builder->giving || builder->given
               ? problem
               : "has no rows in a table StepTraceTime; expected a framework's analysis.db";
}

static bool is_analysis(const struct file_head *head)
{
    static const char TABLE[] = " StepTraceTime";
    return begins_as_sqlite(head->bytes) &&
           memmem(head->bytes.at, head->bytes.size, TABLE, strlen(TABLE)) &&
           !strstr(head->path, "cluster_analysis.db");
}

const struct exported_format ANALYSIS_DATABASE_FORMAT = {.name = "analysis_database",
                                                         .patterns = "analysis.db",
                                                         .parts = PART_STEP_TIMES,
                                                         .recognizes = is_analysis,
                                                         .read = read_analysis};
