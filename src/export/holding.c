#include "export/holding.h"

#include <csv.h>
#include <sqlite3.h>
#include <zlib.h>

#include "base/texts.h"
#include "io/files.h"

struct text_count {
    gzFile file;
    struct csv_parser csv;
    uint64_t values, events, drawn_events;
    uint64_t recent; /* the last characters but for spaces, the latest in the lowest byte */
};

static void close_text(void *argument)
{
    struct text_count *count = argument;
    gzclose(count->file);
    csv_free(&count->csv);
}

static void count_cell(void *cell, size_t size, void *context)
{
    struct text_count *count = context;
    count->values += size && !(size == strlen("N/A") && memcmp(cell, "N/A", size) == 0);
}

static void count_members(struct text_count *count, const char *text, size_t size)
{
    static const uint64_t MEMBER = 0x223A /* ": */, PHASE = 0x227068223A22 /* "ph":" */;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == ' ')
            continue;
        if ((count->recent & 0xFFFFFFFFFFFF) == PHASE) {
            count->events++;
            count->drawn_events += text[i] != 'M' && text[i] != 'C';
        }
        count->recent = count->recent << 8 | (unsigned char)text[i];
        count->values += (count->recent & 0xFFFF) == MEMBER;
    }
}

static uint64_t count_in_text(const char *path, bool is_csv)
{
    enum { STEP = 64 << 10, LONGEST_CELL = 16 << 20 };
    struct text_count count = {.file = gzopen(path, "rbe")};
    if (!count.file)
        return 0;
    csv_init(&count.csv, 0);
    csv_set_blk_size(&count.csv, STEP);
    struct cleanup closing;
    cleanup_push(&closing, close_text, &count);
    struct buffer piece = {0};
    char *room = buffer_room(&piece, STEP);
    for (int got; csv_get_buffer_size(&count.csv) < LONGEST_CELL &&
                  (got = gzread(count.file, room, STEP)) > 0;) {
        if (is_csv)
            csv_parse(&count.csv, room, (size_t)got, count_cell, NULL, &count);
        else
            count_members(&count, room, (size_t)got);
        scope_report(0, 0);
    }
    csv_fini(&count.csv, count_cell, NULL, &count);
    buffer_release(&piece);
    cleanup_pop(&closing);
    return count.events ? count.drawn_events : count.values;
}

static uint64_t count_in_database(const char *path)
{
    sqlite3 *db = NULL;
    sqlite3_stmt *tables = NULL, *count = NULL;
    uint64_t rows = 0;
    /* Without locks SQLite refuses a write-ahead log, and so makes no file beside it. */
    if (sqlite3_open_v2(*path == '/' ? path : format_text("./%s", path), &db, SQLITE_OPEN_READONLY,
                        "unix-none") == SQLITE_OK)
        sqlite3_prepare_v2(db,
                           "SELECT printf('SELECT count(*) FROM \"%w\"', name) FROM sqlite_master "
                           "WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'ENUM%' "
                           "AND name NOT IN ('STRING_IDS', 'META_DATA', 'AICORE_FREQ', "
                           "'OVERLAP_ANALYSIS')",
                           -1, &tables, NULL);
    while (tables && sqlite3_step(tables) == SQLITE_ROW) {
        sqlite3_prepare_v2(db, (const char *)sqlite3_column_text(tables, 0), -1, &count, NULL);
        if (count && sqlite3_step(count) == SQLITE_ROW)
            rows += (uint64_t)sqlite3_column_int64(count, 0);
        sqlite3_finalize(count);
    }
    sqlite3_finalize(tables);
    sqlite3_close(db);
    return rows;
}

uint64_t count_values(const char *path, const char *name)
{
    return ends_with(name, ".db")
               ? count_in_database(path)
               : count_in_text(path, ends_with(name, ".csv") || ends_with(name, ".csv.gz"));
}
