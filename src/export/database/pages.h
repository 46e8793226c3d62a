/* Fills an empty table and its index by writing their pages, as https://sqlite.org/fileformat2.html
 * lays them out. That is several times faster than any way of inserting. It takes only the rows
 * that need none of SQLite's cleverness, and leaves a file in which SQLite can insert the others.
 */
#pragma once

#include "base/array.h"

enum { DATABASE_PAGE_BYTES = 16384, MOST_PAGED_COLUMNS = 60, MOST_KEY_COLUMNS = 2 };

struct db_value {
    enum { DB_INTEGER, DB_REAL, DB_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text; /* NULL for a null */
    };
};

/* What a column does to its values. INTEGER does the same as NUMERIC. */
enum affinity { AFFINITY_NUMERIC, AFFINITY_REAL, AFFINITY_TEXT, AFFINITY_ROW_ID };

struct table_layout {
    unsigned width, key_width; /* the second is 0 without an index */
    enum affinity columns[MOST_PAGED_COLUMNS];
    unsigned key[MOST_KEY_COLUMNS];
    uint32_t root, index_root; /* pages */
    bool is_nearly_in_order;   /* of the index, whose earliest entries are then written at once */
};

struct page_writer;

/* SQLite must be outside a transaction from here to pages_end. NULL if the file is of a variant
 * that this does not write. */
struct page_writer *pages_begin(int descriptor, const struct table_layout *layout);
/* Returns how many of the rows it took. It stops at one that is longer than a page, has a key out
 * of order or before what is written of the index, does not fit an index of a number and an id, or
 * needs a conversion between text and number other than an integer's digits. */
size_t pages_add_rows(struct page_writer *writer, const struct db_value *values, size_t rows);
/* 0, or the errno value of the first failure. */
int pages_error(const struct page_writer *writer);
/* Frees the writer, and returns as pages_error does. */
int pages_end(struct page_writer *writer);
