/* Writes a new SQLite file, one table at a time and one cell at a time. After a failure, which
 * goes to the staging, the rest is ignored. */
#pragma once

#include "base/texts.h"
#include "io/staging.h"

/* PRAGMA user_version of every database that we write. */
enum { DATABASE_VERSION = 1 };

#define DATABASE_KIND "database"

struct database;

/* Calls `fill` between opening and closing the file. `texts` may be NULL without db_name. */
void write_database(struct staging *staging, const char *name, const char *kind,
                    const struct texts *texts,
                    void (*fill)(struct database *db, const void *context), const void *context);

/* Ends the table before. One without rows is not created. `columns` is as in CREATE TABLE. */
void begin_table(struct database *db, const char *name, const char *columns);
/* The same, with a statement that makes its index. Where the keys come nearly in order, the index
 * takes next to no memory; if that is said and is not so, writing is only slower. */
void begin_indexed_table(struct database *db, const char *name, const char *columns,
                         const char *index, bool is_nearly_in_order);

void db_integer(struct database *db, int64_t value);
void db_real(struct database *db, double value);
void db_null(struct database *db);
/* The text must last until the next table begins. */
void db_text(struct database *db, const char *text);

/* Both store the text's id in STRING_IDS, which is written last. */
void db_name(struct database *db, text_id text);
void db_string(struct database *db, const char *text);
int64_t string_id(struct database *db, const char *text);
