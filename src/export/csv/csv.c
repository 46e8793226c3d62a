#include "export/csv/csv.h"

enum { SPREADSHEET_ROWS = 1000000 };

void add_csv(const struct exporter *exporter, document_list *documents, const char *name,
             const char *header, struct section rows)
{
    if (!rows.count)
        return;
    struct document *document = add_document(exporter, documents, name, "csv");
    document->head = header;
    document->order = APPEARS_SECOND;
    document->slice_rows = exporter->options->whole_csvs ? 0 : SPREADSHEET_ROWS;
    array_push(&document->sections, rows);
}

static uint32_t render_table(const void *table, struct buffer *out, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++)
        put_csv_row(out, table, row);
    return (uint32_t)(end - first);
}

void add_csv_table(const struct exporter *exporter, document_list *documents,
                   const struct table *table)
{
    struct buffer header = {0};
    put_csv_header(&header, table);
    add_csv(exporter, documents, table->name, buffer_text(&header),
            (struct section){table_rows(table), render_table, table});
}
