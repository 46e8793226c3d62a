/* One self-contained HTML page. It holds its views as JSON, and the modules of report/web/ draw
 * each by its type. */
#pragma once

#include "base/diagnostics.h"
#include "io/json_writer.h"
#include "model/answer.h"

struct page {
    struct buffer data;
    struct json json;
    const char *entry;
    const char *command; /* that shows the rows which add_table_view leaves out; may be NULL */
};

/* With the answer's title and verdict, but none of its tables. `entry` is the module that calls
 * startPage, such as "tables_page.js". */
struct page *page_create(const struct answer *answer, const char *entry);
/* The caller adds the view's members, then calls json_end_object. */
struct json *begin_view(struct page *page, const char *type, const char *title);
/* The members of a Table in web/table.js, but for its title. `command` may be NULL. */
void put_table(struct json *json, const struct table *table, size_t most_rows, const char *command);
/* A view with the table's headings and first rows; a type other than "table" draws them its way.
 * An empty table adds nothing. */
void add_table_view(struct page *page, const char *type, const struct table *table,
                    size_t most_rows);
bool write_page(struct page *page, const char *path, diagnostic_list *diagnostics);
