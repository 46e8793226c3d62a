/* Databases whose pages we write, against the same rows inserted by SQLite. */
#include "harness.h"

#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/texts.h"
#include "export/database/database.h"
#include "export/database/layout.h"

struct made_table {
    const char *name, *columns, *index;
    unsigned width;
    ARRAY(struct db_value) cells;
    bool is_in_any_order;
};

typedef ARRAY(struct made_table) made_tables;

static uint32_t below(uint32_t limit)
{
    return (uint32_t)(random_bits() % limit);
}

static struct db_value integer(int64_t value)
{
    return (struct db_value){DB_INTEGER, .integer = value};
}

/* Of every length, and often at the edge of one. */
static int64_t any_integer(void)
{
    uint64_t bits = below(2) ? random_bits() >> below(64) : (1ULL << below(64)) + below(3) - 1;
    return (int64_t)(below(2) ? bits : 0 - bits);
}

static struct db_value any_number(void)
{
    static const double EDGES[] = {0.0, -0.0, 1, 0.5, NAN, INFINITY, -INFINITY, 0x1p63, -0x1p63};
    struct db_value value = {DB_REAL, .integer = (int64_t)random_bits()};
    unsigned choice = below(6);
    if (choice == 0)
        value.real = EDGES[below(COUNT_OF(EDGES))];
    else if (choice == 1)
        value.real = (double)any_integer();
    return choice < 3 ? value : integer(any_integer());
}

static struct db_value text_of_size(size_t size)
{
    static char letters[4 * DATABASE_PAGE_BYTES + 1];
    for (size_t i = 0; !letters[sizeof letters - 2]; i++)
        letters[i] = (char)('a' + below(26));
    return (struct db_value){DB_TEXT, .text = letters + sizeof letters - 1 - size};
}

static void fill(struct database *db, const void *context)
{
    array_each (table, (const made_tables *)context) {
        begin_indexed_table(db, table->name, table->columns, table->index, !table->is_in_any_order);
        array_each (cell, &table->cells) {
            if (cell->type == DB_INTEGER)
                db_integer(db, cell->integer);
            else if (cell->type == DB_REAL)
                db_real(db, cell->real);
            else
                db_text(db, cell->text);
        }
    }
}

/* Whether it succeeded. */
static bool write_tables(const made_tables *tables)
{
    struct staging staging;
    diagnostic_list diagnostics = {0};
    assert_true(staging_open(&staging, scratch_path(""), ""));
    write_database(&staging, "made.db", DATABASE_KIND, NULL, fill, tables);
    bool written = staging_commit(&staging);
    staging_close(&staging, &diagnostics);
    return written;
}

static sqlite3 *open_database(const char *path)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    return db;
}

static void execute(sqlite3 *db, const char *sql)
{
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK);
    return statement;
}

static void assert_answer(sqlite3 *db, const char *sql, const char *expected)
{
    sqlite3_stmt *query = prepare(db, sql);
    assert_int_equal(sqlite3_step(query), SQLITE_ROW);
    assert_string_equal(sqlite3_column_text(query, 0), expected);
    sqlite3_finalize(query);
}

static void insert_table(sqlite3 *db, const struct made_table *table)
{
    execute(db, format_text("CREATE TABLE %s (%s); %s", table->name, table->columns,
                            table->index ? table->index : ""));
    struct buffer sql = {0};
    put_format(&sql, "INSERT INTO %s VALUES (?", table->name);
    for (unsigned i = 1; i < table->width; i++)
        put_text(&sql, ",?");
    put_char(&sql, ')');
    sqlite3_stmt *insert = prepare(db, buffer_text(&sql));
    array_each (cell, &table->cells) {
        int place = (int)(array_index(&table->cells, cell) % table->width) + 1;
        if (cell->type == DB_INTEGER)
            sqlite3_bind_int64(insert, place, cell->integer);
        else if (cell->type == DB_REAL)
            sqlite3_bind_double(insert, place, cell->real);
        else
            sqlite3_bind_text(insert, place, cell->text, -1, SQLITE_STATIC);
        if (place == (int)table->width) {
            assert_int_equal(sqlite3_step(insert), SQLITE_DONE);
            sqlite3_reset(insert);
        }
    }
    sqlite3_finalize(insert);
}

static void assert_same_rows(sqlite3 *ours, sqlite3 *theirs, const char *sql)
{
    sqlite3_stmt *a = prepare(ours, sql), *b = prepare(theirs, sql);
    while (sqlite3_step(b) == SQLITE_ROW) {
        assert_int_equal(sqlite3_step(a), SQLITE_ROW);
        for (int i = 0; i < sqlite3_column_count(b); i++) {
            int type = sqlite3_column_type(b, i);
            assert_int_equal(sqlite3_column_type(a, i), type);
            if (type == SQLITE_TEXT)
                assert_string_equal(sqlite3_column_text(a, i), sqlite3_column_text(b, i));
            else if (type == SQLITE_FLOAT)
                assert_true(sqlite3_column_double(a, i) == sqlite3_column_double(b, i));
            else
                assert_int_equal(sqlite3_column_int64(a, i), sqlite3_column_int64(b, i));
        }
    }
    assert_int_equal(sqlite3_step(a), SQLITE_DONE);
    sqlite3_finalize(a);
    sqlite3_finalize(b);
}

static void assert_as_inserted(const made_tables *tables)
{
    assert_true(write_tables(tables));
    sqlite3 *ours = open_database(scratch_path("made.db")), *theirs = open_database(":memory:");
    assert_answer(ours, "PRAGMA integrity_check", "ok");
    execute(theirs, "BEGIN");
    array_each (table, tables) {
        if (!table->cells.count)
            continue;
        insert_table(theirs, table);
        assert_same_rows(ours, theirs,
                         format_text("SELECT rowid, * FROM %s ORDER BY rowid", table->name));
    }
    assert_same_rows(ours, theirs, "SELECT type, name, tbl_name, sql FROM sqlite_master");
    sqlite3_close(ours);
    sqlite3_close(theirs);
}

enum { TEXT_COLUMN = 3, KEY_COLUMN, MOST_WIDTH = MOST_PAGED_COLUMNS + 4 };

static struct db_value usual_value(unsigned type, bool is_indexed, bool is_id)
{
    if (type == TEXT_COLUMN ? !below(4) : is_indexed)
        return integer(below(2) ? below(3) : is_id ? (uint32_t)any_integer() : any_integer());
    if (!below(10))
        return (struct db_value){DB_TEXT, .text = NULL};
    return type == TEXT_COLUMN ? text_of_size(below(below(20) ? 70 : 400)) : any_number();
}

/* Most of these hand the rest of the table to SQLite. */
static struct db_value odd_value(void)
{
    const struct db_value odd[] = {any_number(),
                                   {DB_TEXT, .text = "12"},
                                   {DB_TEXT, .text = NULL},
                                   text_of_size(below(4 * DATABASE_PAGE_BYTES))};
    return odd[below(COUNT_OF(odd))];
}

static struct made_table any_table(unsigned number)
{
    static const char *const TYPES[] = {"INTEGER", "NUMERIC", "REAL", "TEXT",
                                        "INTEGER PRIMARY KEY"};
    static const char *const KEYS[] = {"(c1)", "(c1, c0)", "(c1 DESC)", "(c0) WHERE c1 > 0"};
    struct made_table table = {.name = format_text("t%u", number),
                               .width = 1 + below(below(8) ? 6 : MOST_WIDTH)};
    unsigned types[MOST_WIDTH], key_column = below(2 * table.width);
    struct buffer columns = {0};
    for (unsigned i = 0; i < table.width; i++) {
        types[i] = i == key_column ? KEY_COLUMN : below(KEY_COLUMN);
        put_format(&columns, "%sc%u %s", i ? ", " : "", i, TYPES[types[i]]);
    }
    table.columns = buffer_text(&columns);
    if (table.width > 1 && below(2))
        table.index = format_text("CREATE INDEX i%u ON t%u %s", number, number,
                                  KEYS[below(below(4) ? 2 : COUNT_OF(KEYS))]);
    uint32_t rows = below(10) ? below(12000 / table.width) : below(2);
    uint32_t gap_bits = below(2) ? 3 : 30;
    uint32_t odd_row = below(3 * rows + 1), odd_column = below(table.width);
    int64_t key = below(2) ? 0 : any_integer() / 4 * 2; /* even, so that an odd one is new */
    for (uint32_t row = 0; row < rows; row++, key += 2LL << below(gap_bits)) {
        for (unsigned i = 0; i < table.width; i++) {
            bool is_odd = row == odd_row && i == odd_column;
            array_push(&table.cells, i == key_column ? integer(is_odd ? key - (1LL << 33) - 1 : key)
                                     : is_odd
                                         ? odd_value()
                                         : usual_value(types[i], table.index && i < 2, i == 0));
        }
    }
    return table;
}

TEST(any_rows_are_stored_as_sqlite_would)
{
    for (unsigned round = 0; round < 25; round++) {
        made_tables tables = {0};
        for (unsigned i = 0; i < 8; i++)
            array_push(&tables, any_table(i));
        assert_as_inserted(&tables);
    }
}

/* With a page for each row, the tree gets three levels. */
TEST(rows_around_the_size_of_a_page)
{
    made_tables tables = {0};
    struct made_table *table = array_add(&tables, (struct made_table){"t", "a TEXT", .width = 1});
    for (unsigned row = 0; row < 1100; row++)
        array_push(&table->cells, text_of_size(DATABASE_PAGE_BYTES - 1100 + row));
    assert_as_inserted(&tables);
}

TEST(an_index_may_end_anywhere_in_a_page)
{
    made_tables tables = {0};
    for (unsigned rows = 690; rows < 740; rows++) {
        struct made_table *table = array_add(
            &tables, (struct made_table){format_text("t%u", rows), "a INTEGER, b INTEGER",
                                         format_text("CREATE INDEX i%u ON t%u (a,b)", rows, rows),
                                         .width = 2});
        for (unsigned cell = 0; cell < 2 * rows; cell++)
            array_push(&table->cells, integer((cell % 2 ? UINT32_MAX : INT64_MAX) - below(1000)));
    }
    assert_as_inserted(&tables);
}

TEST(an_index_of_three_levels)
{
    made_tables tables = {0};
    struct made_table *table =
        array_add(&tables, (struct made_table){"t", "a INTEGER, b INTEGER",
                                               "CREATE INDEX i ON t (a,b)", .width = 2});
    for (unsigned cell = 0; cell < 2 * 350000; cell++)
        array_push(&table->cells,
                   integer(cell % 2 ? UINT32_MAX - below(9) : INT64_MIN + cell + below(100)));
    assert_true(write_tables(&tables));
    sqlite3 *db = open_database(scratch_path("made.db"));
    assert_answer(db, "PRAGMA integrity_check", "ok");
    assert_answer(db, "SELECT count(*) FROM t INDEXED BY i WHERE a < 0", "350000");
    sqlite3_close(db);
}

/* Its earliest entries are written early. A key that belongs among them must not be lost. */
TEST(an_index_may_be_in_less_order_than_was_said)
{
    enum { ROWS = 70000 };
    made_tables tables = {0};
    for (unsigned i = 0; i < 6; i++) {
        struct made_table *table = array_add(
            &tables, (struct made_table){format_text("t%u", i), "a INTEGER, b INTEGER",
                                         format_text("CREATE INDEX i%u ON t%u (a,b)", i, i),
                                         .width = 2, .is_in_any_order = i == 5});
        uint32_t stray = i ? ROWS - 1 - below(ROWS / 2) : ROWS, disorder = 1U << 3 * i;
        for (uint32_t row = 0; row < ROWS; row++) {
            array_push(&table->cells, integer(row == stray ? 0 : (row + below(disorder)) / 8));
            array_push(&table->cells, integer(below(3)));
        }
    }
    assert_as_inserted(&tables);
}

TEST(a_repeated_key_is_a_failure)
{
    made_tables tables = {0};
    struct made_table *table =
        array_add(&tables, (struct made_table){"t", "a INTEGER PRIMARY KEY", .width = 1});
    for (unsigned row = 0; row < 3000; row++)
        array_push(&table->cells, integer(row == 2500 ? row - 1 : row));
    assert_false(write_tables(&tables));
}

TEST(only_plain_tables_have_a_layout)
{
    struct table_layout layout;
    const char *plain = "a TEXT, b INTEGER PRIMARY KEY,c REAL";
    assert_true(read_layout(plain, "CREATE INDEX i ON t (c, b)", &layout));
    assert_true(layout.width == 3 && layout.key_width == 2 && layout.key[0] == 2);
    assert_false(read_layout(plain, "CREATE UNIQUE INDEX i ON t (c)", &layout));
    assert_false(read_layout(plain, "CREATE INDEX i ON t (a,b,c)", &layout));
    assert_false(read_layout(plain, "CREATE INDEX i ON t (c); CREATE INDEX j ON t (b)", &layout));
    assert_false(read_layout("a TEXT PRIMARY KEY", NULL, &layout));
    assert_false(read_layout("a INTEGER NOT NULL", NULL, &layout));
    assert_false(read_layout("a, b INTEGER", NULL, &layout));
}

/* A hole stands for the first gigabyte, so the only complaints are that its pages are unused. */
TEST(the_page_of_locks_is_left_out)
{
    enum { LOCK_PAGE = (1 << 30) / DATABASE_PAGE_BYTES + 1, ROWS = 40, AT_PAGE_COUNT = 28 };
    const uint32_t hole_end = LOCK_PAGE - ROWS / 2;
    sqlite3 *db = open_database(scratch_path("large.db"));
    execute(db, format_text("PRAGMA page_size=%d; PRAGMA synchronous=OFF; CREATE TABLE t (a TEXT)",
                            DATABASE_PAGE_BYTES));
    int descriptor = open(scratch_path("large.db"), O_RDWR | O_CLOEXEC);
    assert_int_equal(write_at(descriptor, &(uint32_t){htobe32(hole_end)}, 4, AT_PAGE_COUNT), 0);
    struct page_writer *writer = pages_begin(
        descriptor, &(struct table_layout){.width = 1, .columns = {AFFINITY_TEXT}, .root = 2});
    struct db_value value = text_of_size(10000);
    for (unsigned row = 0; row < ROWS; row++)
        assert_int_equal(pages_add_rows(writer, &value, 1), 1);
    assert_int_equal(pages_end(writer), 0);
    assert_answer(db, "SELECT sum(length(a)) FROM t", "400000");
    assert_answer(db, "PRAGMA page_count", format_text("%u", hole_end + ROWS + 1));
    sqlite3_close(db);
    close(descriptor);
}
