/* One self-contained HTML page. It holds its views as JSON, and page.js draws each by its type.
 * A further script can add types to `views`. */
#pragma once

#include "base/diagnostics.h"
#include "io/json_writer.h"
#include "model/answer.h"

struct page {
    struct buffer data;
    struct json json;
    name_list scripts; /* their texts; run after page.js */
};

/* With the answer's title and verdict, but none of its tables. */
struct page *page_create(const struct answer *answer);
/* The caller adds the view's members, then calls json_end_object. */
struct json *begin_view(struct page *page, const char *type, const char *title);
/* A view with the table's headings and first rows; a type other than "table" draws them its way.
 * An empty table adds nothing. */
void add_table_view(struct page *page, const char *type, const struct table *table,
                    size_t most_rows);
bool write_page(struct page *page, const char *path, diagnostic_list *diagnostics);
