/* A table's cells as CSV and as JSON. */
#pragma once

#include "base/table.h"
#include "io/json_writer.h"

/* As it is, without quoting. */
void put_cell(struct buffer *out, const struct cell *cell);
void put_csv_header(struct buffer *out, const struct table *table);
void put_csv_row(struct buffer *out, const struct table *table, size_t row);

/* The tab keeps a spreadsheet from rounding the time to 15 digits. */
void put_csv_instant(struct buffer *out, instant time);

/* An instant is a string, since a double cannot hold it. */
void json_cell(struct json *json, const char *key, const struct cell *cell);
/* The row's cells as members of the open object, keyed by column. */
void json_row(struct json *json, const struct table *table, size_t row);
/* An array of such objects, of at most `most_rows`. */
void json_table(struct json *json, const char *key, const struct table *table, size_t most_rows);
