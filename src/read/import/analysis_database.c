/* A framework's analysis.db, with or without the column deviceId. */
#include <errno.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#include "io/mounts.h"
#include "read/import/building.h"
#include "read/import/import.h"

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

static void read_steps(struct source *source, struct rank_index *index)
{
    if (!select_rows(source, "SELECT " STEP_COLUMNS ", deviceId FROM StepTraceTime") &&
        !select_rows(source, "SELECT " STEP_COLUMNS ", NULL FROM StepTraceTime"))
        return;
    while (next_row(source)) {
        struct rank_step step = {
            parse_step(text_in(source, 0)),
            {number_in(source, 1), number_in(source, 2), number_in(source, 3)}};
        if (isnan(step_duration(&step)))
            source->problem = "StepTraceTime holds a time that is not a number";
        else
            add_step_row(rank_for(index, parse_step(text_in(source, 4)), NO_RANK), step);
    }
}

static void read_exchanges(struct source *source, struct exchange_builder builder)
{
    bool found = select_rows(
        source,
        "SELECT step, hccl_op_name, group_name, elapse_time, wait_time FROM CommAnalyzerTime");
    while (found && next_row(source))
        add_collective_row(&builder, parse_step(text_in(source, 0)), text_in(source, 1),
                           text_in(source, 2), number_in(source, 3), number_in(source, 4));
    found =
        select_rows(source, "SELECT hccl_op_name, group_name, transport_type, src_rank, dst_rank, "
                            "transit_size, transit_time FROM CommAnalyzerMatrix");
    while (found && next_row(source))
        add_link_row(&builder, text_in(source, 0),
                     (struct rank_link){text_add(builder.texts, text_in(source, 1)),
                                        text_add(builder.texts, text_in(source, 2)),
                                        parse_step(text_in(source, 3)),
                                        parse_step(text_in(source, 4)), number_in(source, 5),
                                        number_in(source, 6)});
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

const char *read_analysis_database(const char *path, struct job *job)
{
    uint64_t size;
    int descriptor = open_regular(path, &size);
    if (descriptor < 0)
        return file_problem(errno);
    close(descriptor);
    struct source source = {.steps_left = size / 16 + STEPS_BETWEEN_CHECKS};
    struct cleanup closing;
    uint32_t first = job->ranks.count;
    const char *uri = read_only_uri(located(path));
    cleanup_push(&closing, disconnect, &source);
    if (sqlite3_open_v2(uri, &source.connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) ==
        SQLITE_OK) {
        sqlite3_db_config(source.connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_db_config(source.connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_limit(source.connection, SQLITE_LIMIT_LENGTH, 1 << 20);
        sqlite3_progress_handler(source.connection, STEPS_BETWEEN_CHECKS, has_run_too_long,
                                 &source);
        read_steps(&source, &(struct rank_index){path, .job = job});
    } else {
        fail(&source);
    }
    if (job->ranks.count > first)
        read_exchanges(&source, start_exchanges(&job->ranks.at[first], job->texts));
    cleanup_pop(&closing);
    return source.problem || job->ranks.count > first
               ? source.problem
               : "has no rows in a table StepTraceTime; expected a framework's analysis.db";
}
