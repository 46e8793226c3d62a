#include "export/database/database.h"

#include <errno.h>
#include <sqlite3.h>
#include <unistd.h>

#include "export/database/layout.h"
#include "export/document.h"
#include "io/files.h"

/* Most of SQLite's time goes into starting a statement, so each inserts many rows. Old builds
 * allow 999 parameters. */
enum { BATCH_CELLS = 999 };

struct database {
    struct staging *staging;
    struct staged_file *file;
    sqlite3 *connection;
    int descriptor;
    bool failed;

    const char *table, *columns, *index; /* `columns` is NULL once the table exists */
    bool is_nearly_in_order;
    unsigned width, batch_cells, pending;
    struct page_writer *pages; /* until the table ends, or has a row that SQLite must insert */
    sqlite3_stmt *insert;
    struct db_value batch[BATCH_CELLS];

    const struct texts *texts;
    struct interner strings;
    uint32_t *string_of_text; /* the id plus one */
};

static void fail(struct database *db, const char *cause)
{
    db->failed = true;
    staging_fail(db->staging, db->file->name, cause);
}

static void check(struct database *db, int result)
{
    if (db->failed || result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return;
    if (result == SQLITE_NOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    int error = db->connection ? sqlite3_system_errno(db->connection) : 0;
    if (result == SQLITE_CORRUPT) /* its word for failing to read back what it wrote */
        error = EIO;
    fail(db, error ? system_error(error) : format_text("%s", sqlite3_errmsg(db->connection)));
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
    if (!db->insert || (int)db->pending != sqlite3_bind_parameter_count(db->insert))
        prepare_insert(db);
    for (int i = 0; i < (int)db->pending && !db->failed; i++) {
        const struct db_value *value = &db->batch[i];
        if (value->type == DB_INTEGER)
            sqlite3_bind_int64(db->insert, i + 1, value->integer);
        else if (value->type == DB_REAL)
            sqlite3_bind_double(db->insert, i + 1, value->real);
        else /* a NULL text binds a null */
            check(db, sqlite3_bind_text(db->insert, i + 1, value->text, -1, SQLITE_STATIC));
    }
    if (!db->failed) {
        check(db, sqlite3_step(db->insert));
        sqlite3_reset(db->insert);
    }
}

/* That of the table itself or of its index, or 0. */
static uint32_t root_page(struct database *db, const char *type)
{
    const char *sql =
        format_text("SELECT rootpage FROM sqlite_master WHERE type = '%s' AND tbl_name = '%s'",
                    type, db->table);
    sqlite3_stmt *query = NULL;
    int result = sqlite3_prepare_v2(db->connection, sql, -1, &query, NULL);
    if (result == SQLITE_OK)
        result = sqlite3_step(query);
    uint32_t page = result == SQLITE_ROW ? (uint32_t)sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    check(db, result);
    return page;
}

static void begin_pages(struct database *db)
{
    struct table_layout layout;
    if (db->failed || !read_layout(db->columns, db->index, &layout))
        return;
    layout.is_nearly_in_order = db->is_nearly_in_order;
    layout.root = root_page(db, "table");
    layout.index_root = root_page(db, "index");
    execute(db, "COMMIT");
    if (!db->failed && layout.root && (layout.index_root || !db->index))
        db->pages = pages_begin(db->descriptor, &layout);
    if (!db->pages)
        execute(db, "BEGIN");
}

static void end_pages(struct database *db)
{
    int error = pages_end(db->pages);
    db->pages = NULL;
    if (error)
        fail(db, system_error(error));
    execute(db, "BEGIN");
}

/* Leaves pending the rows that SQLite must insert. */
static void add_to_pages(struct database *db)
{
    size_t taken = pages_add_rows(db->pages, db->batch, db->pending / db->width) * db->width;
    db->pending -= (unsigned)taken;
    memmove(db->batch, db->batch + taken, db->pending * sizeof *db->batch);
    if (db->pending || pages_error(db->pages))
        end_pages(db);
}

static void store_pending(struct database *db)
{
    if (db->columns) {
        execute(db, format_text("CREATE TABLE %s (%s)", db->table, db->columns));
        if (db->index)
            execute(db, db->index);
        if (db->pending == db->batch_cells) /* a smaller table is not worth a commit */
            begin_pages(db);
        db->columns = NULL;
    }
    db->file->rows += db->pending / db->width;
    if (db->pages)
        add_to_pages(db);
    if (db->pending && !db->failed) {
        insert_pending(db);
        scope_report(0, 0);
    }
    db->pending = 0;
}

static void end_table(struct database *db)
{
    if (db->pending)
        store_pending(db);
    if (db->pages)
        end_pages(db);
    sqlite3_finalize(db->insert);
    db->insert = NULL;
}

void begin_indexed_table(struct database *db, const char *name, const char *columns,
                         const char *index, bool is_nearly_in_order)
{
    end_table(db);
    db->table = name;
    db->columns = columns;
    db->index = index;
    db->is_nearly_in_order = is_nearly_in_order;
    db->width = 1;
    for (; *columns; columns++)
        db->width += *columns == ',';
    db->batch_cells = BATCH_CELLS / db->width * db->width;
}

void begin_table(struct database *db, const char *name, const char *columns)
{
    begin_indexed_table(db, name, columns, NULL, false);
}

static inline void add_value(struct database *db, struct db_value value)
{
    db->batch[db->pending++] = value;
    if (db->pending == db->batch_cells)
        store_pending(db);
}

void db_integer(struct database *db, int64_t value)
{
    add_value(db, (struct db_value){DB_INTEGER, .integer = value});
}

void db_real(struct database *db, double value)
{
    add_value(db, (struct db_value){DB_REAL, .real = value});
}

void db_text(struct database *db, const char *text)
{
    add_value(db, (struct db_value){DB_TEXT, .text = text});
}

void db_null(struct database *db)
{
    db_text(db, NULL);
}

int64_t string_id(struct database *db, const char *text)
{
    return intern_text(&db->strings, text);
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
    close_descriptor(&db->descriptor);
}

void write_database(struct staging *staging, const char *name, const char *kind,
                    const struct texts *texts,
                    void (*fill)(struct database *db, const void *context), const void *context)
{
    struct database *db = memory_zeroed(1, sizeof *db);
    db->staging = staging;
    db->texts = texts;
    db->string_of_text = memory_zeroed(texts ? texts->table.entries.count : 0, sizeof(uint32_t));
    db->file = staging_create(staging, name, kind, APPEARS_FIRST, &db->descriptor);
    if (!db->file)
        return;
    struct cleanup closing;
    cleanup_push(&closing, disconnect, db);
    /* "./" keeps a path from being read as a URI. Nobody else knows the file, so it needs no lock,
     * and no journal: it gets its name only when it is complete. */
    const char *path = db->file->temporary;
    check(db, sqlite3_open_v2(*path == '/' ? path : format_text("./%s", path), &db->connection,
                              SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none"));
    execute(db, format_text("PRAGMA page_size=%d; PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
                            "BEGIN; PRAGMA user_version=%d",
                            DATABASE_PAGE_BYTES, DATABASE_VERSION));
    fill(db, context);
    begin_table(db, "STRING_IDS", "id INTEGER PRIMARY KEY, value TEXT");
    array_each (string, &db->strings.entries) {
        db_integer(db, array_index(&db->strings.entries, string));
        db_text(db, string->at);
    }
    end_table(db);
    execute(db, "COMMIT");
    int descriptor = db->descriptor;
    db->descriptor = -1;
    if (close(descriptor) != 0) /* a network file system reports a full disk here */
        fail(db, system_error(errno));
    cleanup_pop(&closing);
    if (!db->failed && !fingerprint_file(path, &db->file->print))
        fail(db, "a read failed");
}
