#include "export/database/database.h"

#include <errno.h>
#include <sqlite3.h>
#include <unistd.h>

#include "export/document.h"

/* Most of SQLite's time goes into starting a statement, so each inserts many rows. Old builds
 * allow 999 parameters. */
enum { BATCH_CELLS = 999 };

struct value {
    int type; /* SQLITE_INTEGER and so on */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

struct database {
    struct staging *staging;
    struct staged_file *file;
    sqlite3 *connection;
    bool failed;

    const char *table, *columns, *index; /* `columns` is NULL once the table exists */
    unsigned width, batch_cells, pending;
    sqlite3_stmt *insert;
    struct value batch[BATCH_CELLS];

    const struct texts *texts;
    struct interner strings;
    uint32_t *string_of_text; /* the id plus one */
};

static void check(struct database *db, int result)
{
    if (db->failed || result == SQLITE_OK || result == SQLITE_DONE)
        return;
    if (result == SQLITE_NOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    int error = db->connection ? sqlite3_system_errno(db->connection) : 0;
    if (result == SQLITE_CORRUPT) /* its word for failing to read back what it wrote */
        error = EIO;
    db->failed = true;
    staging_fail(db->staging, db->file->name,
                 error ? system_error(error) : format_text("%s", sqlite3_errmsg(db->connection)));
}

static void execute(struct database *db, const char *sql)
{
    if (!db->failed)
        check(db, sqlite3_exec(db->connection, sql, NULL, NULL, NULL));
}

static void prepare_insert(struct database *db)
{
    struct buffer sql = {0};
    put_format(&sql, "INSERT INTO %s VALUES", db->table);
    for (unsigned cell = 0; cell < db->pending; cell++)
        put_text(&sql, cell % db->width ? ",?" : cell ? "),(?" : "(?");
    put_char(&sql, ')');
    sqlite3_finalize(db->insert);
    db->insert = NULL;
    if (!db->failed)
        check(db, sqlite3_prepare_v2(db->connection, buffer_text(&sql), -1, &db->insert, NULL));
    buffer_release(&sql);
}

static void insert_pending(struct database *db)
{
    if (db->columns) {
        execute(db, format_text("CREATE TABLE %s (%s)", db->table, db->columns));
        if (db->index) /* rows come almost in its order, so this is faster than sorting later */
            execute(db, db->index);
        db->columns = NULL;
    }
    if (!db->insert || db->pending != db->batch_cells)
        prepare_insert(db);
    for (int i = 0; i < (int)db->pending && !db->failed; i++) {
        const struct value *value = &db->batch[i];
        if (value->type == SQLITE_INTEGER)
            sqlite3_bind_int64(db->insert, i + 1, value->integer);
        else if (value->type == SQLITE_FLOAT)
            sqlite3_bind_double(db->insert, i + 1, value->real);
        else /* a NULL text binds a null */
            check(db, sqlite3_bind_text(db->insert, i + 1, value->text, -1, SQLITE_STATIC));
    }
    if (!db->failed) {
        check(db, sqlite3_step(db->insert));
        sqlite3_reset(db->insert);
    }
    db->file->rows += db->pending / db->width;
    db->pending = 0;
    scope_report(0, 0);
}

static void end_table(struct database *db)
{
    if (db->pending)
        insert_pending(db);
    sqlite3_finalize(db->insert);
    db->insert = NULL;
}

void begin_indexed_table(struct database *db, const char *name, const char *columns,
                         const char *index)
{
    end_table(db);
    db->table = name;
    db->columns = columns;
    db->index = index;
    db->width = 1;
    for (; *columns; columns++)
        db->width += *columns == ',';
    db->batch_cells = BATCH_CELLS / db->width * db->width;
}

void begin_table(struct database *db, const char *name, const char *columns)
{
    begin_indexed_table(db, name, columns, NULL);
}

static inline void add_value(struct database *db, struct value value)
{
    db->batch[db->pending++] = value;
    if (db->pending == db->batch_cells)
        insert_pending(db);
}

void db_integer(struct database *db, int64_t value)
{
    add_value(db, (struct value){SQLITE_INTEGER, .integer = value});
}

void db_real(struct database *db, double value)
{
    add_value(db, (struct value){SQLITE_FLOAT, .real = value});
}

void db_text(struct database *db, const char *text)
{
    add_value(db, (struct value){SQLITE_TEXT, .text = text});
}

void db_null(struct database *db)
{
    db_text(db, NULL);
}

int64_t string_id(struct database *db, const char *text)
{
    return intern(&db->strings, text, strlen(text));
}

void db_string(struct database *db, const char *text)
{
    db_integer(db, string_id(db, text));
}

void db_name(struct database *db, text_id text)
{
    if (!db->string_of_text[text])
        db->string_of_text[text] = (uint32_t)string_id(db, text_of(db->texts, text)) + 1;
    db_integer(db, db->string_of_text[text] - 1);
}

static void disconnect(void *argument)
{
    struct database *db = argument;
    sqlite3_finalize(db->insert);
    sqlite3_close(db->connection);
}

void write_database(struct staging *staging, const char *name, const char *kind,
                    const struct texts *texts,
                    void (*fill)(struct database *db, const void *context), const void *context)
{
    int descriptor;
    struct database *db = memory_zeroed(1, sizeof *db);
    db->staging = staging;
    db->texts = texts;
    db->string_of_text = memory_zeroed(texts ? texts->table.entries.count : 0, sizeof(uint32_t));
    db->file = staging_create(staging, name, kind, APPEARS_FIRST, &descriptor);
    if (!db->file)
        return;
    close(descriptor);
    struct cleanup closing;
    cleanup_push(&closing, disconnect, db);
    /* "./" keeps a path from being read as a URI. Nobody else knows the file, so it needs no lock,
     * and no journal: it gets its name only when it is complete. */
    const char *path = db->file->temporary;
    check(db, sqlite3_open_v2(*path == '/' ? path : format_text("./%s", path), &db->connection,
                              SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none"));
    execute(db,
            format_text("PRAGMA page_size=16384; PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
                        "BEGIN; PRAGMA user_version=%d",
                        DATABASE_VERSION));
    fill(db, context);
    begin_table(db, "STRING_IDS", "id INTEGER PRIMARY KEY, value TEXT");
    array_each (string, &db->strings.entries) {
        db_integer(db, array_index(&db->strings.entries, string));
        db_text(db, string->at);
    }
    end_table(db);
    execute(db, "COMMIT");
    cleanup_pop(&closing);
}
