/* The wanted columns of all captures, which outlive their profiles. */
#pragma once

#include "query/extract.h"

struct stored_column {
    const char *name;
    enum field_type type;
    bool is_kept;
    int64_t *cells;
};

/* The rows in the order of some columns; `rows` is NULL if they already lie so. */
struct row_order {
    const char *key;
    uint32_t *rows;
};

struct stored_table {
    bool is_kept;
    bool is_read;          /* by a statement that has been prepared */
    uint64_t columns_read; /* by those: a bit for each of the first 63 */
    uint32_t rows;
    ARRAY(struct stored_column) columns;
    ARRAY(struct row_order) orders;
};

/* What is kept of one capture. */
struct store_share {
    ARRAY(struct row_sheet) sheets;
    ARRAY(struct remark) remarks;
    name_list metrics;
};

struct store {
    struct stored_table tables[RELATIONS];
    struct interner texts;
    ARRAY(struct bytes) sorted_texts; /* once it is assembled, a text's cell is its place here */
    uint64_t bytes;                   /* of cells, texts and orders */
};

/* Copies it into the current scope. */
struct store_share keep_extract(struct store *store, const struct extract *extract);
/* Makes the tables, and releases the shares' cells. Without shares they have only their fields.
 * False if a table would have too many rows. */
bool assemble_store(struct store *store, const struct demand *demand, struct store_share *shares,
                    uint32_t count);

/* By those columns, and otherwise as they lie. It is made once for each `key`, which is copied. */
const uint32_t *order_rows(struct store *store, struct stored_table *table, const char *key,
                           const uint32_t *columns, uint32_t count);
/* The cell of that text, or NO_VALUE if no row has it. */
int64_t find_text_cell(const struct store *store, struct bytes text);
