/* The rows that one device, or one host, gives to one table: the wanted columns, as cells. */
#pragma once

#include <math.h>

#include "query/demand.h"

/* A cell is 64 bits that sort as SQL sorts the values, with NO_VALUE first: an integer, the bits of
 * a real, or the number of a text. */
typedef ARRAY(int64_t) cell_list;

static inline int64_t cell_of_real(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? NO_VALUE : bits < 0 ? -(bits & INT64_MAX) : bits;
}

static inline double real_of_cell(int64_t cell)
{
    int64_t bits = cell < 0 ? -cell | INT64_MIN : cell;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct sheet_column {
    struct sql_field field;
    cell_list cells;
};

struct row_sheet {
    enum relation_id table;
    uint32_t summary; /* the place of its device among the capture's; NO_INDEX for the host */
    uint32_t rows;
    ARRAY(struct sheet_column) columns;
    name_list texts; /* by number; the same text may have several */
    struct map text_at_address;
};

struct row_sheet *new_sheet(enum relation_id table, uint32_t summary, const struct demand *demand);
/* Its texts must stay where they are, and as they are, while the sheet lasts. */
void add_facts(struct row_sheet *sheet, const struct facts *facts);
