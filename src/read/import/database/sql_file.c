#include "read/import/database/sql_file.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/mounts.h"
#include "io/source.h"

#define LARGEST_UNPACKED (UINT64_C(4) << 30)

enum {
    HEADER_BYTES = 100,
    LONGEST_VALUE = 16 << 20,
    SMALLEST_ROW = 4, /* bytes; a file with more rows than fit has pages that it uses twice */
    STEPS_BETWEEN_CHECKS = 1000,
    WORK_PER_BYTE = 64,
    FREE_WORK = 16 << 20,
};

bool begins_as_sqlite(struct bytes head)
{
    static const char MAGIC[] = "SQLite format 3";
    return head.size >= sizeof MAGIC && memcmp(head.at, MAGIC, sizeof MAGIC) == 0;
}

void note_problem(struct sql_file *file, const char *problem)
{
    if (!file->problem)
        file->problem = problem;
}

static bool give_up(struct sql_file *file)
{
    note_problem(file, "holds more than a database of its size can; the rest is not read");
    file->is_spent = true;
    return false;
}

static bool fail(struct sql_file *file)
{
    /* SQLite calls some damage a lack of memory, and a failed read damage. Only errno tells. */
    int error = errno, code = sqlite3_errcode(file->connection);
    const char *cause =
        code == SQLITE_NOMEM ? sqlite3_errstr(SQLITE_CORRUPT) : sqlite3_errmsg(file->connection);
    if (code == SQLITE_NOMEM && error == ENOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    if (code == SQLITE_IOERR || error == EIO)
        scope_note_failed_read();
    if (code == SQLITE_INTERRUPT)
        return give_up(file);
    note_problem(file, file->table ? format_text("its table %s cannot be read to the end: %s",
                                                 file->table, cause)
                                   : format_text("cannot be read as a database: %s", cause));
    return false;
}

bool afford(struct sql_file *file, uint64_t bytes)
{
    if (bytes > file->bytes_left)
        return give_up(file);
    file->bytes_left -= bytes;
    return true;
}

static int has_run_too_long(void *argument)
{
    struct sql_file *file = argument;
    file->checks_left -= file->checks_left > 0;
    return !file->checks_left;
}

static void disconnect(void *argument)
{
    struct sql_file *file = argument;
    sqlite3_finalize(file->statement);
    sqlite3_close(file->connection);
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

static bool read_header(struct sql_file *file, const char *path, unsigned char *header)
{
    int descriptor = open_regular(path, &file->size);
    ssize_t size = descriptor < 0 ? -1 : read_at(descriptor, header, HEADER_BYTES, 0);
    if (size < 0)
        note_problem(file, file_problem(errno));
    if (descriptor >= 0)
        close(descriptor);
    return size >= 0;
}

/* What is not a database is given up at once, however much it would unpack to. */
static void unpack(struct sql_file *file, const char *path, unsigned char *header)
{
    enum { WRITE_VERSION = 18, READ_VERSION = 19 };
    struct byte_source source = {whole_file(path), LARGEST_UNPACKED, .is_binary = true};
    struct buffer *bytes = &file->unpacked;
    open_source(&source);
    for (struct bytes piece; (piece = next_piece(&source)).size;) {
        put_bytes(bytes, piece.at, piece.size);
        if (bytes->size >= HEADER_BYTES &&
            !begins_as_sqlite((struct bytes){bytes->at, bytes->size}))
            break;
    }
    note_problem(file, close_source(&source));
    file->size = bytes->size;
    if (bytes->size < HEADER_BYTES)
        return;
    /* A database in memory cannot be one that keeps a write-ahead log. */
    bytes->at[WRITE_VERSION] = bytes->at[READ_VERSION] = 1;
    memcpy(header, bytes->at, HEADER_BYTES);
}

static uint32_t big_endian(const unsigned char *at, size_t size)
{
    uint32_t value = 0;
    while (size--)
        value = value << 8 | *at++;
    return value;
}

/* Gives the size of its whole pages: SQLite would fill up a part of one with zeros. */
static uint64_t check_is_whole(struct sql_file *file, const char *path, const unsigned char *header)
{
    enum { PAGE_SIZE_AT = 16, CHANGES_AT = 24, PAGES_AT = 28, PAGES_VALID_FOR_AT = 92 };
    uint64_t page = big_endian(header + PAGE_SIZE_AT, 2);
    page = page > 1 ? page : 1 << 16;
    uint64_t size = page * big_endian(header + PAGES_AT, 4);
    if (size > file->size && memcmp(header + CHANGES_AT, header + PAGES_VALID_FOR_AT, 4) == 0)
        note_problem(file, format_text("%ju of %ju bytes, cut short; rows and names are missing",
                                       (uintmax_t)file->size, (uintmax_t)size));
    struct stat log;
    if (path_status(format_text("%s-wal", path), &log) == 0 && log.st_size > 0)
        note_problem(file, "a -wal file beside it holds changes that are not read; close the "
                           "program that has it open, or run PRAGMA wal_checkpoint on it");
    return file->size - file->size % page;
}

static void distrust(struct sql_file *file)
{
    sqlite3 *connection = file->connection;
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* Despite its name, this is what lets SQLite read the intact part of a cut file. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, NULL);
    sqlite3_drop_modules(connection, NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    file->checks_left = file->size / 16 + STEPS_BETWEEN_CHECKS;
    file->bytes_left = file->size * WORK_PER_BYTE + FREE_WORK;
    sqlite3_progress_handler(connection, STEPS_BETWEEN_CHECKS, has_run_too_long, file);
}

static bool prepare(struct sql_file *file, const char *query)
{
    sqlite3_finalize(file->statement);
    file->statement = NULL;
    return !file->is_spent &&
           (sqlite3_prepare_v2(file->connection, query, -1, &file->statement, NULL) == SQLITE_OK ||
            fail(file));
}

bool open_sql_file(struct sql_file *file, const char *path)
{
    unsigned char header[HEADER_BYTES] = {0};
    *file = (struct sql_file){0};
    cleanup_push(&file->closing, disconnect, file);
    if (!read_header(file, path, header))
        return false;
    bool is_packed = header[0] == 0x1F && header[1] == 0x8B;
    if (is_packed)
        unpack(file, path, header);
    if (!begins_as_sqlite((struct bytes){(const char *)header, sizeof header})) {
        note_problem(file, format_text("cannot be read as a database: %s",
                                       file->size ? "file is not a database" : "it is empty"));
        return false;
    }
    sqlite3_int64 size = (sqlite3_int64)check_is_whole(file, path, header);
    if (!is_packed && (uint64_t)size != file->size) {
        unpack(file, path, header);
        size = MIN(size, (sqlite3_int64)file->size);
    }
    bool is_in_memory = file->unpacked.size;
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(is_in_memory ? ":memory:" : read_only_uri(located(path)), &file->connection,
                        flags, NULL) != SQLITE_OK ||
        (is_in_memory && sqlite3_deserialize(file->connection, "main", (void *)file->unpacked.at,
                                             size, size, SQLITE_DESERIALIZE_READONLY) != SQLITE_OK))
        return fail(file);
    distrust(file);
    return prepare(file, "SELECT 1 FROM sqlite_master");
}

const char *close_sql_file(struct sql_file *file)
{
    cleanup_pop(&file->closing);
    buffer_release(&file->unpacked);
    return file->problem;
}

static bool step(struct sql_file *file)
{
    int result = file->statement && !file->is_spent ? sqlite3_step(file->statement) : SQLITE_DONE;
    return result == SQLITE_ROW || (result != SQLITE_DONE && fail(file));
}

bool next_row(struct sql_file *file)
{
    enum { ROWS_BETWEEN_REPORTS = 4096 };
    if (!step(file))
        return false;
    if (++file->rows % ROWS_BETWEEN_REPORTS == 0)
        scope_report(0, 0);
    return file->rows <= file->size / SMALLEST_ROW || give_up(file);
}

bool has_table(struct sql_file *file, const char *table)
{
    file->table = NULL;
    if (!prepare(file, "SELECT rootpage FROM sqlite_master WHERE type IN ('table', 'view') AND "
                       "name = ? COLLATE NOCASE"))
        return false;
    sqlite3_bind_text(file->statement, 1, table, -1, SQLITE_STATIC);
    if (!step(file))
        return false;
    bool is_stored = integer_in(file, 0, 0) > 0;
    if (!is_stored)
        note_problem(file,
                     format_text("its %s is a view or a virtual table, which is not read", table));
    return is_stored;
}

/* `wanted` ends at a bar, a blank or its end. */
static bool same_column(const char *name, const char *wanted)
{
    for (;; name++, wanted++) {
        name += strspn(name, "_");
        wanted += strspn(wanted, "_");
        if (!*name || strchr("| ", *wanted))
            return !*name && strchr("| ", *wanted);
        if (tolower((unsigned char)*name) != tolower((unsigned char)*wanted))
            return false;
    }
}

/* A match holds nothing but what was asked for and underscores, so it is safe in a query. */
static const char *find_column(const name_list *names, const char *spellings)
{
    for (;; spellings++) {
        array_each (name, names)
            if (same_column(*name, spellings))
                return *name;
        spellings += strcspn(spellings, "| ");
        if (*spellings != '|')
            return NULL;
    }
}

bool is_plain_name(const char *name)
{
    const char *at = name;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return !*at && isalpha((unsigned char)*name);
}

name_list list_tables(struct sql_file *file)
{
    name_list names = {0};
    file->table = NULL;
    prepare(file, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0");
    while (step(file))
        if (is_plain_name(string_in(file, 0)))
            say(&names, "%s", string_in(file, 0));
    return names;
}

/* The pragma leaves out computed columns. */
name_list list_columns(struct sql_file *file, const char *table)
{
    name_list names = {0};
    file->table = table;
    prepare(file, format_text("PRAGMA table_info(%s)", table));
    while (step(file))
        array_push(&names, format_text("%s", string_in(file, 1)));
    return names;
}

void select_rows(struct sql_file *file, const char *table, const char *columns)
{
    bool is_whole = has_table(file, table), is_required = true;
    name_list names = is_whole ? list_columns(file, table) : (name_list){0};
    struct buffer list = {0};
    for (const char *at = columns; *at && is_whole; at += strcspn(at, " "), at += *at == ' ') {
        is_required &= *at != '?';
        if (*at == '?')
            continue;
        const char *name = find_column(&names, at);
        is_whole = name || !is_required;
        if (!is_whole)
            note_problem(file, format_text("its table %s has no column %.*s, and is not read",
                                           table, (int)strcspn(at, "| "), at));
        put_format(&list, name ? ",[%s]" : ",%s", name ? name : "NULL");
    }
    prepare(file, is_whole
                      ? format_text("SELECT %s FROM %s NOT INDEXED", buffer_text(&list) + 1, table)
                      : "");
    buffer_release(&list);
    array_release(&names);
}

const char *string_in(struct sql_file *file, int column)
{
    const char *text = (const char *)sqlite3_column_text(file->statement, column);
    return text && afford(file, (uint64_t)sqlite3_column_bytes(file->statement, column)) ? text
                                                                                         : "";
}

double number_in(struct sql_file *file, int column)
{
    int type = sqlite3_column_type(file->statement, column);
    double number = NAN;
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        number = sqlite3_column_double(file->statement, column);
    else if (!parse_real(string_in(file, column), &number))
        return NAN;
    return fabs(number) < 0x1p63 ? number : NAN;
}

int64_t integer_in(struct sql_file *file, int column, int64_t otherwise)
{
    int type = sqlite3_column_type(file->statement, column);
    uint64_t whole;
    if (type == SQLITE_INTEGER || type == SQLITE_NULL)
        return type == SQLITE_NULL ? otherwise : sqlite3_column_int64(file->statement, column);
    if (type == SQLITE_TEXT && parse_unsigned(string_in(file, column), &whole))
        return (int64_t)whole;
    double number = number_in(file, column);
    return isnan(number) ? otherwise : llround(number);
}
