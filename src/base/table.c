#include "base/table.h"

#include <assert.h>
#include <math.h>

#include "base/sort.h"

struct table *table_create(const char *name, const char *columns)
{
    struct table *table = lasting((struct table){.name = name});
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
    array_push(&table->cells, (struct cell){text ? CELL_TEXT : CELL_NONE, .text = text});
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
    while (place < table->columns.count && strcmp(table->columns.at[place], column) != 0)
        place++;
    assert(place < table->columns.count && row < table_rows(table));
    return &table_row(table, row)[place];
}

void add_known(struct table *table, int64_t value)
{
    array_push(&table->cells,
               (struct cell){value < 0 ? CELL_NONE : CELL_INTEGER, .integer = value});
}

double cell_number(const struct cell *cell)
{
    return cell->type == CELL_REAL       ? cell->real
           : cell->type == CELL_INTEGER  ? (double)cell->integer
           : cell->type == CELL_DURATION ? (double)cell->integer / NS_PER_US
                                         : NAN;
}

struct keyed_row {
    double key;
    uint32_t row;
};

DEFINE_ORDER(larger_key, struct keyed_row, a->key > b->key)

void sort_rows(struct table *table, const char *column)
{
    ARRAY(struct keyed_row) order = {0};
    struct table unsorted = *table;
    for (uint32_t row = 0; row < table_rows(table); row++)
        array_push(&order, (struct keyed_row){
                               fmax(cell_number(cell_named(table, row, column)), -INFINITY), row});
    array_sort(&order, larger_key);
    memset(&table->cells, 0, sizeof table->cells);
    array_each (keyed, &order)
        for (uint32_t i = 0; i < table->columns.count; i++)
            array_push(&table->cells, table_row(&unsorted, keyed->row)[i]);
    array_release(&unsorted.cells);
    array_release(&order);
}

struct table *copy_table(const struct table *table, struct interner *texts)
{
    struct table *copy =
        lasting((struct table){interned_text(texts, table->name),
                               interned_text(texts, table->title), .chart = table->chart});
    array_each (column, &table->columns)
        array_push(&copy->columns, interned_text(texts, *column));
    array_each (cell, &table->cells) {
        struct cell *own = array_add(&copy->cells, *cell);
        if (cell->type == CELL_TEXT)
            own->text = interned_text(texts, cell->text);
    }
    return copy;
}

void add_if_given(struct table *table, const char *text)
{
    array_push(&table->cells, (struct cell){text && *text ? CELL_TEXT : CELL_NONE, .text = text});
}
