#include "export/csv/csv.h"

#include "io/escape.h"

enum { SPREADSHEET_ROWS = 1000000 };

struct large_output {
    struct row_source source;
    struct row_writer blank;
};

static uint32_t render_rows(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct large_output *output = context;
    struct row_writer row = output->blank;
    row.out = out;
    for (size_t item = first; item < end; item++) {
        if (row.keys && item) /* the outputs that can be JSON have one row for each item */
            put_char(out, ',');
        output->source.write(output->source.context, &row, item);
    }
    return row.rows;
}

struct bytes escape_cell(const struct exporter *exporter, const char *text)
{
    struct buffer out = {0};
    (exporter->options->tables_as_json ? put_json_content : put_csv_cell)(&out, text);
    struct bytes cell = {format_text("%s", buffer_text(&out)), out.size};
    buffer_release(&out);
    return cell;
}

static void add_json(const struct exporter *exporter, document_list *documents, const char *name,
                     struct section rows)
{
    struct document *document = add_document(exporter, documents, name, "json");
    document->head = "[";
    document->tail = "\n]\n";
    document->order = APPEARS_SECOND;
    array_push(&document->sections, rows);
}

static const struct bytes *keys_of(const struct exporter *exporter, const char *header)
{
    name_list headings = split_list(header, ",\n");
    struct bytes *keys = memory_zeroed(headings.count, sizeof *keys);
    for (uint32_t i = 0; i < headings.count; i++) {
        keys[i].at =
            format_text("%s\"%s\":", i ? "," : "\n{", escape_cell(exporter, headings.at[i]).at);
        keys[i].size = strlen(keys[i].at);
    }
    return keys;
}

static void add_text_rows(const struct exporter *exporter, document_list *documents,
                          const char *name, const char *header, struct section rows)
{
    struct document *document = add_document(exporter, documents, name, "csv");
    document->head = header;
    document->order = APPEARS_SECOND;
    document->slice_rows = exporter->options->whole_csvs ? 0 : SPREADSHEET_ROWS;
    array_push(&document->sections, rows);
}

void add_csv(const struct exporter *exporter, document_list *documents, const char *name,
             const char *header, struct row_source source)
{
    bool is_json = exporter->options->tables_as_json;
    struct large_output output = {source,
                                  {.texts = is_json ? exporter->as_json : exporter->as_csv,
                                   .keys = is_json ? keys_of(exporter, header) : NULL}};
    struct section rows = {source.items, render_rows, lasting(output)};
    if (rows.count && is_json)
        add_json(exporter, documents, name, rows);
    else if (rows.count)
        add_text_rows(exporter, documents, name, header, rows);
}

static uint32_t render_table(const void *table, struct buffer *out, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++)
        put_csv_row(out, table, row);
    return (uint32_t)(end - first);
}

static uint32_t render_json_table(const void *table, struct buffer *out, size_t first, size_t end)
{
    struct json json = {out, 1, 1, first > 0};
    for (size_t row = first; row < end; row++) {
        json_begin_object(&json, NULL);
        json_row(&json, table, row);
        json_end_object(&json);
    }
    return (uint32_t)(end - first);
}

void add_csv_table(const struct exporter *exporter, document_list *documents,
                   const struct table *table)
{
    if (!table_rows(table))
        return;
    /* These two have a timeline with the name that the JSON would get. */
    bool name_is_taken =
        same_text(table->name, "step_trace") || same_text(table->name, "msprof_tx");
    if (exporter->options->tables_as_json && !name_is_taken) {
        add_json(exporter, documents, table->name,
                 (struct section){table_rows(table), render_json_table, table});
        return;
    }
    struct buffer header = {0};
    put_csv_header(&header, table);
    add_text_rows(exporter, documents, table->name, buffer_text(&header),
                  (struct section){table_rows(table), render_table, table});
}
