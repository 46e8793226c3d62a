#include "export/csv/csv.h"

#include "io/escape.h"

enum { SPREADSHEET_ROWS = 1000000 };

/* --summary-format=json: rows are formatted as CSV, and each becomes an object. */
struct as_json {
    struct section rows;
    name_list keys; /* each with its quotes and its colon */
};

/* Moves past the cell and the comma after it. Under this format, every text is quoted. */
static void convert_cell(struct buffer *out, const char **at, struct buffer *scratch)
{
    bool is_text = **at == '"';
    scratch->size = 0;
    if (is_text) {
        for (++*at; **at != '"' || *++*at == '"'; ++*at)
            put_char(scratch, **at);
    } else {
        size_t length = strcspn(*at, ",\t\n");
        put_bytes(scratch, *at, length);
        *at += length;
        is_text = **at == '\t' || !length || strspn(buffer_text(scratch), "-.0123456789") < length;
        *at += **at == '\t';
    }
    if (is_text)
        put_json_string(out, buffer_text(scratch));
    else
        put_bytes(out, scratch->at, scratch->size);
    ++*at;
}

static uint32_t render_as_json(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct as_json *json = context;
    struct buffer csv = {0}, scratch = {0};
    uint32_t rows = json->rows.render(json->rows.context, &csv, first, end);
    for (const char *at = buffer_text(&csv); *at; first++) {
        put_text(out, first ? ",\n{" : "\n{");
        array_each (key, &json->keys) {
            put_text(out, *key);
            convert_cell(out, &at, &scratch);
            put_char(out, key == array_last(&json->keys) ? '}' : ',');
        }
    }
    buffer_release(&csv);
    buffer_release(&scratch);
    return rows;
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

static struct section rows_as_json(const char *header, struct section rows)
{
    struct as_json *json = memory_zeroed(1, sizeof *json);
    struct buffer scratch = {0};
    json->rows = rows;
    while (*header) {
        struct buffer key = {0};
        convert_cell(&key, &header, &scratch);
        put_char(&key, ':');
        array_push(&json->keys, buffer_text(&key));
    }
    return (struct section){rows.count, render_as_json, json};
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
             const char *header, struct section rows)
{
    if (rows.count && exporter->options->tables_as_json)
        add_json(exporter, documents, name, rows_as_json(header, rows));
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
