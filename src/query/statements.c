#include "query/statements.h"

#include <inttypes.h>

#include "query/aggregates.h"
#include "query/virtual_tables.h"

enum { STEPS_BETWEEN_CHECKS = 2000, LONGEST_VALUE = 16 << 20 };

#define ONLY_READS "a query can only read; use SELECT, with WITH for tables of your own"

const char *describe_memory_limit(uint64_t most_bytes)
{
    return format_text("the query needs more than %" PRIu64 " MB, which is half of the memory "
                       "available; name fewer columns, or use --step, --time or --shard",
                       most_bytes / 1000000);
}

static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    (void)context, (void)database, (void)trigger;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_FUNCTION:
        return sqlite3_stricmp(second, "load_extension") &&
                       sqlite3_stricmp(second, "fts3_tokenizer")
                   ? SQLITE_OK
                   : SQLITE_DENY;
    case SQLITE_UPDATE: /* SQLite asks so when it declares a virtual table, and changes nothing */
        return same_text(first, "sqlite_master") ? SQLITE_OK : SQLITE_DENY;
    default:
        return SQLITE_DENY;
    }
}

static void check_for_cancel(void *unused)
{
    (void)unused;
    scope_report(0, 0);
}

static int must_stop(void *argument)
{
    struct statements *all = argument;
    int64_t working = MAX(0, sqlite3_memory_used() - all->bytes_of_others);
    /* SQLite does not count what malloc adds to each of its small blocks. */
    all->is_too_large = all->store->bytes + (uint64_t)working / 4 * 5 > all->most_bytes;
    return all->is_too_large || scope_run(scope_current(), check_for_cancel, NULL) != OUTCOME_DONE;
}

static bool fail_running(struct statements *all, int result)
{
    scope_report(0, 0);
    if (result == SQLITE_NOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    all->problem.text = all->is_too_large ? describe_memory_limit(all->most_bytes)
                                          : format_text("SQL: %s", sqlite3_errmsg(all->connection));
    return false;
}

static int connect(struct statements *all)
{
    all->bytes_of_others = sqlite3_memory_used();
    int result = sqlite3_open_v2(":memory:", &all->connection,
                                 SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3 *connection = all->connection;
    if (result == SQLITE_OK) /* or sorting would spill into files */
        result = sqlite3_exec(connection, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    if (result == SQLITE_OK)
        result = add_virtual_tables(connection, all->store);
    if (result == SQLITE_OK)
        result = add_aggregates(connection);
    if (result != SQLITE_OK)
        return result;
#ifdef SQLITE_DBCONFIG_DQS_DML
    /* Or a mistyped "column" would quietly be a text. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
#endif
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_progress_handler(connection, STEPS_BETWEEN_CHECKS, must_stop, all);
    return sqlite3_set_authorizer(connection, authorize, NULL);
}

static const char *place_of_error(sqlite3 *connection, const char *statement)
{
#if SQLITE_VERSION_NUMBER >= 3038000
    int offset = sqlite3_error_offset(connection);
    return offset < 0 || (size_t)offset > strlen(statement) ? NULL : statement + offset;
#else
    (void)connection, (void)statement;
    return NULL;
#endif
}

static bool refuse(struct statements *all, const char *sql, const char *statement, const char *at,
                   const char *complaint)
{
    all->problem = explain_mistake(all->store, sql, statement, at, complaint);
    return false;
}

bool prepare_statements(struct statements *all, const char *sql)
{
    int result = connect(all);
    if (result != SQLITE_OK)
        return fail_running(all, result);
    for (const char *text = sql, *rest = NULL; *text; text = rest) {
        text += strspn(text, " \t\r\n");
        sqlite3_stmt **statement = array_add(&all->prepared, NULL);
        result = sqlite3_prepare_v2(all->connection, text, -1, statement, &rest);
        if (result == SQLITE_NOMEM || result == SQLITE_INTERRUPT)
            return fail_running(all, result);
        const char *complaint = result == SQLITE_OK ? "" : sqlite3_errmsg(all->connection);
        if (result == SQLITE_AUTH || ends_with(complaint, "may not be modified") ||
            (*statement &&
             (!sqlite3_stmt_readonly(*statement) || !sqlite3_column_count(*statement))))
            return refuse(all, sql, text, text, ONLY_READS);
        if (result != SQLITE_OK)
            return refuse(all, sql, text, place_of_error(all->connection, text), complaint);
        if (!*statement) /* only a comment */
            all->prepared.count--;
        else if (sqlite3_bind_parameter_count(*statement))
            return refuse(all, sql, text, text, "nothing gives its parameters a value");
    }
    return all->prepared.count || refuse(all, sql, sql, NULL, "there is no statement");
}

void close_statements(void *statements)
{
    struct statements *all = statements;
    array_each (statement, &all->prepared)
        sqlite3_finalize(*statement);
    all->prepared.count = 0;
    sqlite3_close(all->connection);
    all->connection = NULL;
}

bool next_statement(struct statements *all)
{
    if (all->begun)
        sqlite3_reset(all->prepared.at[all->begun - 1]);
    all->columns.count = 0;
    all->is_done = all->problem.text || all->begun == all->prepared.count;
    if (all->is_done)
        return false;
    sqlite3_stmt *statement = all->prepared.at[all->begun++];
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *given = sqlite3_column_name(statement, i), *name = given;
        if (!given)
            scope_abandon(OUTCOME_NO_MEMORY);
        for (unsigned twin = 2; list_holds(&all->columns, name); twin++)
            name = format_text("%s_%u", given, twin);
        say(&all->columns, "%s", name);
    }
    all->row = memory_resize(all->row, all->columns.count, sizeof *all->row);
    return true;
}

static struct cell cell_in(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return (struct cell){.type = CELL_NONE};
    case SQLITE_INTEGER:
        return (struct cell){CELL_INTEGER, .integer = sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT: {
        double real = sqlite3_column_double(statement, column);
        return (struct cell){isfinite(real) ? CELL_REAL : CELL_NONE, .real = real};
    }
    default: {
        const char *text = (const char *)sqlite3_column_text(statement, column);
        if (!text && sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM)
            scope_abandon(OUTCOME_NO_MEMORY);
        return (struct cell){CELL_TEXT, .text = text ? text : ""};
    }
    }
}

bool next_result_row(struct statements *all)
{
    if (all->is_done || !all->begun)
        return false;
    sqlite3_stmt *statement = all->prepared.at[all->begun - 1];
    int result = sqlite3_step(statement);
    all->is_done = result != SQLITE_ROW;
    if (all->is_done)
        return result != SQLITE_DONE && fail_running(all, result);
    for (uint32_t i = 0; i < all->columns.count; i++)
        all->row[i] = cell_in(statement, (int)i);
    return true;
}
