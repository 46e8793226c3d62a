#include "report/grid.h"

#include "base/sort.h"
#include "io/table_text.h"

enum { MOST_CELLS = 30000 };

DEFINE_ORDER(smaller, int64_t, *a < *b)

static int64_t key_at(const struct table *table, size_t row, const char *column)
{
    const struct cell *cell = cell_named(table, row, column);
    return cell->type == CELL_INTEGER ? cell->integer : -1;
}

/* Writes every `stride`th of the column's distinct values, and gives their places. */
static struct map put_axis(struct json *json, const char *name, const struct table *table,
                           const char *column, uint32_t stride)
{
    ARRAY(int64_t) keys = {0};
    struct map seen = {0}, places = {0};
    for (uint32_t row = 0; row < table_rows(table); row++)
        (void)map_element(&seen, (uint64_t)key_at(table, row, column), &keys,
                          key_at(table, row, column));
    array_sort(&keys, smaller);
    json_begin_array(json, name);
    for (uint32_t i = 0; i < keys.count; i += stride) {
        map_put(&places, (uint64_t)keys.at[i], i / stride);
        json_integer(json, NULL, keys.at[i]);
    }
    json_end_array(json);
    return places;
}

void add_grid_view(struct page *page, const struct table *table, const struct grid *grid)
{
    if (!table_rows(table))
        return;
    uint32_t stride = table_rows(table) / MOST_CELLS + 1;
    name_list values = split_list(grid->values, ",");
    struct json *json = begin_view(page, grid->type, grid->title);
    json_unsigned(json, "stride", stride);
    json_text(json, "command", page->command);
    struct map down = put_axis(json, "down", table, grid->down, 1),
               across = put_axis(json, "across", table, grid->across, stride);
    json_begin_array(json, "cells");
    for (uint32_t row = 0; row < table_rows(table); row++) {
        uint32_t column = map_get(&across, (uint64_t)key_at(table, row, grid->across));
        if (column == NO_INDEX)
            continue;
        json_begin_array(json, NULL);
        json_unsigned(json, NULL, map_get(&down, (uint64_t)key_at(table, row, grid->down)));
        json_unsigned(json, NULL, column);
        array_each (value, &values)
            json_cell(json, NULL, cell_named(table, row, *value));
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}
