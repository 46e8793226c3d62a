#include "model/table.h"

#include <math.h>
#include <string.h>

struct table *table_create(const char *name, const char *columns)
{
    struct table *table = memory_zeroed(1, sizeof *table);
    table->name = name;
    table_add_columns(table, columns);
    return table;
}

void table_add_columns(struct table *table, const char *columns)
{
    char *rest = format_text("%s", columns);
    for (const char *column; (column = strsep(&rest, ","));)
        array_push(&table->columns, column);
}

void add_none(struct table *table)
{
    array_push(&table->cells, (struct cell){.type = CELL_NONE});
}

void add_text(struct table *table, const char *text)
{
    array_push(&table->cells, (struct cell){CELL_TEXT, .text = text});
}

void add_integer(struct table *table, int64_t value)
{
    array_push(&table->cells, (struct cell){CELL_INTEGER, .integer = value});
}

void add_real(struct table *table, double value, unsigned decimals)
{
    array_push(&table->cells,
               (struct cell){isfinite(value) ? CELL_REAL : CELL_NONE, decimals, .real = value});
}

void add_instant(struct table *table, instant time)
{
    array_push(&table->cells, (struct cell){CELL_INSTANT, .integer = time});
}

void add_duration(struct table *table, int64_t nanoseconds)
{
    array_push(&table->cells, (struct cell){CELL_DURATION, .integer = nanoseconds});
}

void fill_row(struct table *table)
{
    while (table->cells.count % table->columns.count)
        add_none(table);
}

const struct cell *cell_named(const struct table *table, size_t row, const char *column)
{
    uint32_t place = 0;
    while (place + 1 < table->columns.count && strcmp(table->columns.at[place], column) != 0)
        place++;
    return &table_row(table, row)[place];
}
