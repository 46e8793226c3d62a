/* Shared by the CSV outputs. A small one fills a table; a large one writes its own rows. */
#pragma once

#include "base/number.h"
#include "export/outputs.h"
#include "io/table_text.h"

/* Writes cells as CSV or, under --summary-format=json, as the members of objects. */
struct row_writer {
    struct buffer *out;
    const struct bytes *texts; /* by id, escaped for the format */
    const struct bytes *keys;  /* by column, with the punctuation around each; NULL for CSV */
    uint32_t column, rows;
};

/* An item gives any number of rows. */
struct row_source {
    size_t items;
    void (*write)(const void *context, struct row_writer *row, size_t item);
    const void *context;
};

/* Both add nothing if there are no rows. The header ends with its line. */
void add_csv(const struct exporter *exporter, document_list *documents, const char *name,
             const char *header, struct row_source source);
void add_csv_table(const struct exporter *exporter, document_list *documents,
                   const struct table *table);

/* For cell_escaped. */
struct bytes escape_cell(const struct exporter *exporter, const char *text);

/* The caller then puts a number; or any cell, in an output that is never JSON. */
static inline struct buffer *begin_cell(struct row_writer *row)
{
    if (row->keys)
        put_bytes(row->out, row->keys[row->column].at, row->keys[row->column].size);
    else if (row->column)
        put_char(row->out, ',');
    row->column++;
    return row->out;
}

static inline void put_quote(struct row_writer *row)
{
    if (row->keys)
        put_char(row->out, '"');
}

static inline void cell_escaped(struct row_writer *row, struct bytes text)
{
    begin_cell(row);
    put_quote(row);
    put_bytes(row->out, text.at, text.size);
    put_quote(row);
}

static inline void cell_text(struct row_writer *row, text_id text)
{
    cell_escaped(row, row->texts[text]);
}

/* One of our own, which needs no escaping. */
static inline void cell_word(struct row_writer *row, const char *word)
{
    cell_escaped(row, (struct bytes){word, strlen(word)});
}

static inline void cell_unsigned(struct row_writer *row, uint64_t value)
{
    put_unsigned(begin_cell(row), value);
}

static inline void cell_real(struct row_writer *row, double value)
{
    put_real(begin_cell(row), value, 3);
}

static inline void cell_duration(struct row_writer *row, int64_t nanoseconds)
{
    put_thousandths(begin_cell(row), nanoseconds);
}

static inline void cell_instant(struct row_writer *row, instant time)
{
    begin_cell(row);
    put_quote(row);
    (row->keys ? put_thousandths : put_csv_instant)(row->out, time);
    put_quote(row);
}

static inline void cells_absent(struct row_writer *row, size_t count)
{
    while (count--)
        cell_word(row, "N/A");
}

static inline void end_row(struct row_writer *row)
{
    put_char(row->out, row->keys ? '}' : '\n');
    row->column = 0;
    row->rows++;
}
