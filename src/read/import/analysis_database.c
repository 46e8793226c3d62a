/* A framework's analysis.db, with or without the column deviceId. */
#include <errno.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#include "io/files.h"
#include "io/mounts.h"
#include "read/import/formats.h"
#include "read/import/stating.h"

struct source {
    sqlite3 *connection;
    sqlite3_stmt *rows;
    const char *problem;
    uint64_t steps_left; /* of SQLite's machine: a crafted file could make it loop */
};

static void disconnect(void *argument)
{
    struct source *source = argument;
    sqlite3_finalize(source->rows);
    sqlite3_close(source->connection);
}

static bool fail(struct source *source)
{
    if (sqlite3_errcode(source->connection) == SQLITE_NOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    if (!source->problem)
        source->problem =
            format_text("cannot be read as a database: %s", sqlite3_errmsg(source->connection));
    return false;
}

/* False if there is no such table or column. */
static bool select_rows(struct source *source, const char *query)
{
    sqlite3_finalize(source->rows);
    int result = sqlite3_prepare_v2(source->connection, query, -1, &source->rows, NULL);
    return result == SQLITE_OK || (result != SQLITE_ERROR && fail(source));
}

static bool next_row(struct source *source)
{
    int result = sqlite3_step(source->rows);
    return result == SQLITE_ROW || (result != SQLITE_DONE && fail(source));
}

static const char *text_in(const struct source *source, int column)
{
    const unsigned char *text = sqlite3_column_text(source->rows, column);
    return text ? (const char *)text : "";
}

static double number_in(const struct source *source, int column)
{
    int type = sqlite3_column_type(source->rows, column);
    double number = sqlite3_column_double(source->rows, column);
    return (type == SQLITE_INTEGER || type == SQLITE_FLOAT) && number >= 0 && number < 1e18 ? number
                                                                                            : NAN;
}

#define STEP_COLUMNS "step, computing, communication_not_overlapped, free"

static void read_steps(struct source *source, struct builder *builder)
{
    if (!select_rows(source, "SELECT " STEP_COLUMNS ", overlapped, deviceId FROM StepTraceTime") &&
        !select_rows(source, "SELECT " STEP_COLUMNS ", NULL, deviceId FROM StepTraceTime") &&
        !select_rows(source, "SELECT " STEP_COLUMNS ", overlapped, NULL FROM StepTraceTime") &&
        !select_rows(source, "SELECT " STEP_COLUMNS ", NULL, NULL FROM StepTraceTime"))
        return;
    while (next_row(source)) {
        struct stated_step step = {.number = parse_step(text_in(source, 0)),
                                   .computing = number_in(source, 1),
                                   .exposed = number_in(source, 2),
                                   .free = number_in(source, 3),
                                   .overlapped = number_in(source, 4)};
        const char *flaw =
            isnan(step.computing + step.exposed + step.free)
                ? "it holds a time that is not a number"
                : state_step(builder, device_for(builder, parse_step(text_in(source, 5))), step);
        builder->records += !flaw;
        if (flaw && !source->problem)
            source->problem = format_text("a row of StepTraceTime is left out: %s", flaw);
    }
}

#define TIME_COLUMNS "step, hccl_op_name, group_name, elapse_time, wait_time"
#define LINK_COLUMNS                                                                               \
    "hccl_op_name, group_name, transport_type, src_rank, dst_rank, transit_size, transit_time"

static void read_exchanges(struct source *source, struct builder *builder)
{
    struct exchange_reading reading = begin_exchanges(builder);
    bool found =
        select_rows(source, "SELECT " TIME_COLUMNS ", start_timestamp FROM CommAnalyzerTime") ||
        select_rows(source, "SELECT " TIME_COLUMNS ", NULL FROM CommAnalyzerTime");
    while (found && next_row(source))
        state_collective(&reading, (struct exchange_row){.step = parse_step(text_in(source, 0)),
                                                         .name = text_in(source, 1),
                                                         .group = text_in(source, 2),
                                                         .elapsed_ms = number_in(source, 3),
                                                         .wait_ms = number_in(source, 4),
                                                         .start_us = number_in(source, 5)});
    found = select_rows(source, "SELECT " LINK_COLUMNS ", step FROM CommAnalyzerMatrix") ||
            select_rows(source, "SELECT " LINK_COLUMNS ", NULL FROM CommAnalyzerMatrix");
    while (found && next_row(source))
        state_link(&reading, text_in(source, 0),
                   (struct stated_link){.group = builder_text(builder, text_in(source, 1)),
                                        .transport = builder_text(builder, text_in(source, 2)),
                                        .source = parse_step(text_in(source, 3)),
                                        .destination = parse_step(text_in(source, 4)),
                                        .megabytes = number_in(source, 5),
                                        .milliseconds = number_in(source, 6),
                                        .step = parse_step(text_in(source, 7))});
    const char *disagreement = end_exchanges(&reading);
    source->problem = source->problem ? source->problem : disagreement;
}

enum { STEPS_BETWEEN_CHECKS = 1000 };

static int has_run_too_long(void *argument)
{
    struct source *source = argument;
    return !source->steps_left--;
}

/* Immutable, so that SQLite neither locks nor writes beside it. */
static const char *read_only_uri(const char *path)
{
    struct buffer uri = {0};
    put_text(&uri, *path == '/' ? "file://" : "file:");
    for (; *path; path++)
        put_format(&uri, *path == '/' ? "/" : "%%%02X", (unsigned char)*path);
    put_text(&uri, "?immutable=1");
    return buffer_text(&uri);
}

static const char *read_analysis(struct builder *builder, const char *path)
{
    uint64_t size;
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return file_problem(errno);
    close(descriptor);
    struct source source = {.steps_left = size / 16 + STEPS_BETWEEN_CHECKS};
    struct cleanup closing;
    const char *uri = read_only_uri(located(path));
    cleanup_push(&closing, disconnect, &source);
    if (sqlite3_open_v2(uri, &source.connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) ==
        SQLITE_OK) {
        sqlite3_db_config(source.connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_db_config(source.connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_limit(source.connection, SQLITE_LIMIT_LENGTH, 1 << 20);
        sqlite3_progress_handler(source.connection, STEPS_BETWEEN_CHECKS, has_run_too_long,
                                 &source);
        read_steps(&source, builder);
    } else {
        fail(&source);
    }
    if (builder->giving)
        read_exchanges(&source, builder);
    cleanup_pop(&closing);
    return source.problem || builder->giving || builder->given
               ? source.problem
               : "has no rows in a table StepTraceTime; expected a framework's analysis.db";
}

static bool is_analysis(const struct file_head *head)
{
    static const char TABLE[] = " StepTraceTime";
    return starts_with(head->bytes.at, "SQLite format") &&
           memmem(head->bytes.at, head->bytes.size, TABLE, strlen(TABLE)) &&
           !strstr(head->path, "cluster_analysis.db");
}

const struct exported_format ANALYSIS_DATABASE_FORMAT = {.name = "analysis_database",
                                                         .patterns = "analysis.db",
                                                         .parts = PART_STEP_TIMES,
                                                         .recognizes = is_analysis,
                                                         .read = read_analysis};
