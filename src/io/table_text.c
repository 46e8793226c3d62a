#include "io/table_text.h"

#include "base/number.h"
#include "io/escape.h"

void put_cell(struct buffer *out, const struct cell *cell)
{
    switch (cell->type) {
    case CELL_NONE:
        put_text(out, "N/A");
        break;
    case CELL_TEXT:
        put_text(out, cell->text);
        break;
    case CELL_INTEGER:
        put_signed(out, cell->integer);
        break;
    case CELL_REAL:
        put_fixed(out, cell->real, cell->decimals);
        break;
    case CELL_INSTANT:
    case CELL_DURATION:
        put_thousandths(out, cell->integer);
        break;
    }
}

void put_csv_instant(struct buffer *out, instant time)
{
    put_thousandths(out, time);
    put_char(out, '\t');
}

void put_csv_header(struct buffer *out, const struct table *table)
{
    array_each (column, &table->columns) {
        put_csv_cell(out, *column);
        put_char(out, column == array_last(&table->columns) ? '\n' : ',');
    }
}

void put_csv_row(struct buffer *out, const struct table *table, size_t row)
{
    const struct cell *cell = table_row(table, row);
    for (uint32_t left = table->columns.count; left--; cell++) {
        if (cell->type == CELL_TEXT)
            put_csv_cell(out, cell->text);
        else if (cell->type == CELL_INSTANT)
            put_csv_instant(out, cell->integer);
        else
            put_cell(out, cell);
        put_char(out, left ? ',' : '\n');
    }
}

void json_cell(struct json *json, const char *key, const struct cell *cell)
{
    if (cell->type == CELL_NONE || cell->type == CELL_TEXT) {
        json_text(json, key, cell->type == CELL_TEXT ? cell->text : NULL);
        return;
    }
    const char *quote = cell->type == CELL_INSTANT ? "\"" : "";
    put_text(json_member(json, key), quote);
    put_cell(json->out, cell);
    put_text(json->out, quote);
}

void json_row(struct json *json, const struct table *table, size_t row)
{
    for (uint32_t i = 0; i < table->columns.count; i++)
        json_cell(json, table->columns.at[i], &table_row(table, row)[i]);
}

void json_table(struct json *json, const char *key, const struct table *table, size_t most_rows)
{
    json_begin_array(json, key);
    for (size_t row = 0; row < MIN(table_rows(table), most_rows); row++) {
        json_begin_object(json, NULL);
        json_row(json, table, row);
        json_end_object(json);
    }
    json_end_array(json);
}
