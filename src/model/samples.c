#include "model/samples.h"

#include <math.h>
#include <string.h>

#include "base/texts.h"

struct table *table_named(table_list *list, const char *name, const char *columns)
{
    array_each (table, list)
        if (same_text((*table)->name, name))
            return *table;
    return *array_add(list, table_create(name, columns));
}

table_groups group_by_name(const table_list *tables)
{
    table_groups groups = {0};
    array_each (table, tables) {
        uint32_t group = 0;
        while (group < groups.count && strcmp(groups.at[group].at[0]->name, (*table)->name) != 0)
            group++;
        table_list *parts =
            group == groups.count ? array_add(&groups, (table_list){0}) : &groups.at[group];
        array_push(parts, *table);
    }
    return groups;
}

struct table *join_tables(const table_list *parts)
{
    if (parts->count == 1)
        return parts->at[0];
    struct table *whole = memory_zeroed(1, sizeof *whole);
    *whole = (struct table){.name = parts->at[0]->name, .columns = parts->at[0]->columns};
    array_each (part, parts)
        array_each (cell, &(*part)->cells)
            array_push(&whole->cells, *cell);
    return whole;
}

void samples_append(struct samples *samples, const struct samples *more)
{
    array_each (curve, &more->curves)
        array_push(&samples->curves, *curve);
    array_each (table, &more->csvs)
        array_push(&samples->csvs, *table);
    array_each (table, &more->database_tables)
        array_push(&samples->database_tables, *table);
}

void plot(struct curve *curve, instant time, const char *key, double value)
{
    size_t slot = 0;
    while (slot < MOST_CURVE_KEYS && curve->keys[slot] && !same_text(curve->keys[slot], key))
        slot++;
    if (slot == MOST_CURVE_KEYS || !isfinite(value))
        return;
    curve->keys[slot] = key;
    struct curve_point *point = curve->points.count ? array_last(&curve->points) : NULL;
    if (!point || point->time != time || !isnan(point->values[slot]))
        point = array_add(&curve->points, (struct curve_point){time, {NAN, NAN, NAN, NAN}});
    point->values[slot] = value;
}

struct spread spread_of(const struct curve *curve)
{
    struct spread spread = {NAN, NAN, 0};
    array_each (point, &curve->points) {
        spread.least = fmin(spread.least, point->values[0]);
        spread.greatest = fmax(spread.greatest, point->values[0]);
        spread.mean += point->values[0] / curve->points.count;
    }
    return spread;
}
