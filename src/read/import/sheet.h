/* An exported CSV, also as a spreadsheet saves it again: its columns are found by their headings,
 * and its numbers may have decimal commas and groups of thousands. */
#pragma once

#include "io/csv_reader.h"
#include "read/import/builder.h"

enum { MOST_SHEET_COLUMNS = 32 };

/* The start of a file, unpacked, and followed by a NUL. */
struct file_head {
    const char *path;
    struct bytes bytes;
};

struct sheet;

struct sheet_layout {
    const char *what; /* its usual name, for messages */
    /* Each column's spellings, between bars. Case and blanks do not matter. */
    const char *const *headings;
    uint32_t columns, required; /* so many of the first must be there */
    uint32_t numbers;           /* a bit for each column that holds amounts */
    uint32_t key; /* the column that a row of totals leaves empty, or labels as such */
    /* May be NULL. */
    void (*begin)(struct sheet *sheet, const struct csv_record *header);
    /* Returns NULL, or what is wrong with the row, which is then left out. */
    const char *(*take)(struct sheet *sheet);
};

struct sheet {
    const struct sheet_layout *layout;
    struct builder *builder;
    void *context;
    const struct csv_record *row;
    bool met_exponent; /* set by read_amount; the reader may clear it */
    /* The rest is private. */
    const char *path, *first_flaw;
    uint32_t width, places[MOST_SHEET_COLUMNS];
    unsigned marks;
    bool is_surveyed;
};

/* Tells of the rows that were left out, and returns NULL or why the rest could not be read. */
const char *read_sheet(const struct sheet_layout *layout, struct builder *builder, const char *path,
                       void *context);
bool is_sheet(const struct sheet_layout *layout, const struct file_head *head);

static inline bool has_column(const struct sheet *sheet, uint32_t column)
{
    return sheet->places[column] != NO_INDEX;
}

/* "" if there is no such column. */
static inline const char *cell_of(const struct sheet *sheet, uint32_t column)
{
    uint32_t place = sheet->places[column];
    return place < sheet->row->cells.count ? sheet->row->cells.at[place] : "";
}

bool is_blank(const char *cell); /* empty, or N/A */
/* Thousandths of the column's unit, exactly, and never negative. NULL or what is wrong. */
const char *read_amount(struct sheet *sheet, uint32_t column, int64_t *thousandths);
/* Any cell's number; NAN if it holds none. */
double real_in(struct sheet *sheet, const char *cell);
/* -1 unless it is a whole number of up to 32 bits. */
int64_t whole_in(struct sheet *sheet, uint32_t column);
