/* Reads the tables of a SQLite file that cannot be trusted, and writes nothing in it or beside it.
 * Only stored rows are read, in stored order: no view, computed column or index is used. */
#pragma once

#include <sqlite3.h>

#include "base/buffer.h"
#include "base/intern.h"
#include "base/names.h"

struct sql_file {
    const char *problem; /* the first thing that was wrong, or NULL */
    uint64_t rows;       /* read so far */
    /* The rest is private. */
    sqlite3 *connection;
    sqlite3_stmt *statement;
    const char *table;
    struct buffer unpacked;
    uint64_t size, checks_left, bytes_left;
    bool is_spent;
    struct cleanup closing;
};

bool begins_as_sqlite(struct bytes head);

/* The file may be gzipped. False if nothing can be read. Whatever happens, close it. */
bool open_sql_file(struct sql_file *file, const char *path);
/* Returns the problem. */
const char *close_sql_file(struct sql_file *file);
void note_problem(struct sql_file *file, const char *problem);

/* Whether the name can stand in a query as it is. */
bool is_plain_name(const char *name);
/* The stored ones that have such a name. */
name_list list_tables(struct sql_file *file);
name_list list_columns(struct sql_file *file, const char *table);
bool has_table(struct sql_file *file, const char *table);
/* Starts on a table, if the file has it. `columns` are between blanks, each one's spellings between
 * bars; case and underscores do not matter. Those after a "?" may be missing, and are then NULL. */
void select_rows(struct sql_file *file, const char *table, const char *columns);
bool next_row(struct sql_file *file);

/* Numbers may be stored as texts. */
int64_t integer_in(struct sql_file *file, int column, int64_t otherwise);
double number_in(struct sql_file *file, int column); /* or NAN */
/* "" for NULL. Valid until the next row. */
const char *string_in(struct sql_file *file, int column);

/* Rows refer to texts, so a small file could ask for any amount of work. Call this with the bytes
 * that such work will take; once it is false, no more rows come. */
bool afford(struct sql_file *file, uint64_t bytes);
