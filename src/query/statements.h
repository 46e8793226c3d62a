/* Runs SQL over a store. It can only read, touches no file, and stops when the work is cancelled
 * or it outgrows its memory. */
#pragma once

#include "query/mistakes.h"

struct sqlite3;
struct sqlite3_stmt;

struct statements {
    struct store *store;
    uint64_t most_bytes; /* for the store and SQLite together */
    struct sql_problem problem;
    /* Of the statement in hand. A text lasts until the next row. */
    name_list columns; /* no two alike */
    struct cell *row;
    /* Its own. */
    struct sqlite3 *connection;
    ARRAY(struct sqlite3_stmt *) prepared;
    uint32_t begun;
    int64_t bytes_of_others;
    bool is_too_large, is_done;
};

/* Prepares them all, so that none runs if one is wrong. False if there is a `problem`. Set the
 * first two members before, and close them whatever happens. */
bool prepare_statements(struct statements *all, const char *sql);
/* A cleanup, which may run twice. */
void close_statements(void *statements);

/* Each is false after the last, and once there is a `problem`. */
bool next_statement(struct statements *all);
bool next_result_row(struct statements *all);

/* For a message: what the limit is, and how to stay below it. */
const char *describe_memory_limit(uint64_t most_bytes);
