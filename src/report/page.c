#include "report/page.h"

#include "base/texts.h"
#include "io/single_file.h"
#include "io/table_text.h"
#include "report/modules.h"
#include "report/terminal.h"

struct page *page_create(const struct answer *answer, const char *entry)
{
    struct page *page = memory_zeroed(1, sizeof *page);
    page->entry = entry;
    page->json.out = &page->data;
    json_begin_object(&page->json, NULL);
    json_text(&page->json, "title", answer->title);
    json_texts(&page->json, "verdict", &answer->verdict);
    json_begin_array(&page->json, "views");
    return page;
}

struct json *begin_view(struct page *page, const char *type, const char *title)
{
    json_begin_object(&page->json, NULL);
    json_text(&page->json, "type", type);
    json_text(&page->json, "title", title);
    return &page->json;
}

/* The keys follow the vendor's files in calling idle time free. People read one word. */
static const char *heading_on_page(const char *key)
{
    const char *word = strstr(key, "free_");
    bool is_time = word && (ends_with(key, "_us") || ends_with(key, "_percent"));
    return column_heading(
        is_time ? format_text("%.*sidle%s", (int)(word - key), key, word + strlen("free")) : key);
}

/* One number for the whole column, so that its points line up. */
static unsigned decimals_of(const struct table *table, uint32_t column, size_t rows)
{
    unsigned most = 0;
    for (size_t row = 0; row < rows; row++) {
        const struct cell *cell = &table_row(table, row)[column];
        most = MAX(most, cell->type == CELL_REAL       ? cell->decimals
                         : cell->type == CELL_DURATION ? 3
                                                       : 0);
    }
    return most;
}

void put_table(struct json *json, const struct table *table, size_t most_rows, const char *command)
{
    size_t rows = MIN(table_rows(table), most_rows);
    json_text(json, "name", table->name);
    json_unsigned(json, "total_rows", table_rows(table));
    json_bool(json, "is_excerpt", table->is_excerpt);
    json_text(json, "command", command);
    if (table->chart.kind != CHART_NONE) {
        json_begin_object(json, "chart");
        json_bool(json, "lines", table->chart.kind == CHART_LINES);
        json_unsigned(json, "labels", table->chart.labels);
        json_unsigned(json, "first", table->chart.first_values);
        json_unsigned(json, "count", table->chart.value_count);
        json_end_object(json);
    }
    json_begin_array(json, "columns");
    array_each (key, &table->columns)
        json_text(json, NULL, heading_on_page(*key));
    json_end_array(json);
    json_begin_array(json, "keys");
    array_each (key, &table->columns)
        json_text(json, NULL, *key);
    json_end_array(json);
    json_begin_array(json, "decimals");
    for (uint32_t i = 0; i < table->columns.count; i++)
        json_unsigned(json, NULL, decimals_of(table, i, rows));
    json_end_array(json);
    json_begin_array(json, "rows");
    for (size_t row = 0; row < rows; row++) {
        json_begin_array(json, NULL);
        for (uint32_t i = 0; i < table->columns.count; i++)
            json_cell(json, NULL, &table_row(table, row)[i]);
        json_end_array(json);
    }
    json_end_array(json);
}

void add_table_view(struct page *page, const char *type, const struct table *table,
                    size_t most_rows)
{
    if (!table_rows(table))
        return;
    struct json *json = begin_view(page, type, table->title ? table->title : table->name);
    put_table(json, table, most_rows, page->command);
    json_end_object(json);
}

bool write_page(struct page *page, const char *path, diagnostic_list *diagnostics)
{
    struct buffer html = {0};
    json_end_array(&page->json);
    json_end_object(&page->json);
    put_text(&html, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>msprof-parse</title>");
    put_style(&html);
    put_text(&html, "</head><body>\n<noscript>This page needs JavaScript.</noscript>\n"
                    "<script id=\"data\" type=\"application/json\">");
    for (size_t i = 0; i < page->data.size; i++) { /* no name can end the script */
        if (page->data.at[i] == '<')
            put_text(&html, "\\u003c");
        else
            put_char(&html, page->data.at[i]);
    }
    put_text(&html, "</script>\n");
    put_modules(&html, page->entry);
    put_text(&html, "</body></html>\n");
    return write_file(path, &html, diagnostics);
}
