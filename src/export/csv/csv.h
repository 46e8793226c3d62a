/* Shared by the CSV outputs. A small one fills a table; a large one formats its own rows. */
#pragma once

#include "base/number.h"
#include "export/outputs.h"
#include "io/table_text.h"

/* Both add nothing if there are no rows. The header ends with its line. */
void add_csv(const struct exporter *exporter, document_list *documents, const char *name,
             const char *header, struct section rows);
void add_csv_table(const struct exporter *exporter, document_list *documents,
                   const struct table *table);

/* Each cell is followed by a comma, which end_row replaces. */

static inline void cell_text(struct buffer *out, const struct exporter *exporter, text_id text)
{
    put_bytes(out, exporter->as_csv[text].at, exporter->as_csv[text].size);
    put_char(out, ',');
}

static inline void cell_unsigned(struct buffer *out, uint64_t value)
{
    put_unsigned(out, value);
    put_char(out, ',');
}

static inline void cell_real(struct buffer *out, double value)
{
    put_real(out, value, 3);
    put_char(out, ',');
}

static inline void cell_duration(struct buffer *out, int64_t nanoseconds)
{
    put_thousandths(out, nanoseconds);
    put_char(out, ',');
}

static inline void cell_instant(struct buffer *out, instant time)
{
    put_csv_instant(out, time);
    put_char(out, ',');
}

static inline void cells_absent(struct buffer *out, size_t count)
{
    while (count--)
        put_text(out, "N/A,");
}

static inline void end_row(struct buffer *out)
{
    out->at[out->size - 1] = '\n';
}
