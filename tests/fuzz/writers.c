/* A table of hostile cells through the writers for people. Each file is a column: its name is the
 * heading, and each line a cell, whose first byte gives the type. */
#include "base/utf8.h"
#include "io/apart.h"
#include "io/lines.h"
#include "report/page.h"
#include "report/terminal.h"
#include "report/workbook.h"
#include "target.h"

enum { MOST_ROWS = 16, NARROWEST = 20, IS_BRIEF = 128, LARGEST_PAGE = 16 << 20 };

/* In place of the program's own, so that the fuzzer sees the workbook being written. */
const char *run_apart(const char *(*work)(const void *context), const void *context,
                      const char *if_it_dies)
{
    (void)if_it_dies;
    return work(context);
}

static const char *text_of(struct bytes bytes)
{
    return format_text("%.*s", (int)bytes.size, bytes.at);
}

static void add_cell(struct table *table, struct bytes line)
{
    union {
        int64_t whole;
        double real;
    } value = {0};
    if (!line.size) {
        add_none(table);
        return;
    }
    memcpy(&value, line.at + 1, MIN(line.size - 1, sizeof value));
    if (*line.at == 'i')
        add_integer(table, value.whole);
    else if (*line.at == 'r')
        add_real(table, value.real, (unsigned)(line.size % 7));
    else if (*line.at == 'd')
        add_duration(table, value.whole);
    else if (*line.at == 'm')
        add_instant(table, value.whole);
    else
        add_text(table, text_of(line));
}

static struct answer *answer_of(const struct bundle *bundle)
{
    struct answer *answer = new_answer(text_of(bundle->files[0].path));
    struct table *table = add_table(answer, "cells", answer->title, "first");
    struct line_cutter columns[MOST_BUNDLED_FILES];
    table->columns.count = 0;
    table->has_own_headings = bundle->count % 2;
    array_push(&answer->verdict, text_of(bundle->files[0].contents));
    for (size_t i = 0; i < bundle->count; i++) {
        array_push(&table->columns, text_of(bundle->files[i].path));
        columns[i] = (struct line_cutter){
            .text = bundle->files[i].contents, .longest = SIZE_MAX, .ending = '\n'};
    }
    for (size_t row = 0; row < MOST_ROWS && columns[0].text.size; row++) {
        for (size_t i = 0; i < bundle->count; i++) {
            struct bytes line = {0};
            cut_line(&columns[i], true, &line);
            add_cell(table, line);
        }
    }
    return answer;
}

static void require_harmless(struct buffer *out)
{
    const unsigned char *text = (const unsigned char *)buffer_text(out);
    bool has_control = false;
    for (size_t i = 0; i < out->size; i++)
        has_control |= (text[i] < ' ' && text[i] != '\n') || text[i] == 0x7F ||
                       (text[i] == 0xC2 && text[i + 1] < 0xA0);
    require(is_valid_text(out->at, out->size) && !has_control,
            "a terminal gets UTF-8 without control characters");
}

static void write_files(const struct trial *trial, const struct answer *answer, struct page *page)
{
    const char *const start = "type=\"application/json\">", *path = path_join(trial->out, "a.html");
    diagnostic_list diagnostics = {0};
    struct buffer html = {0}, data = {0};
    require(write_page(page, path, &diagnostics) && !read_small_file(path, LARGEST_PAGE, &html),
            "the page is written");
    const char *first = strstr(buffer_text(&html), start) + strlen(start);
    put_bytes(&data, first, strcspn(first, "<"));
    require_json(&data); /* so nothing in it could end the script */
    require(write_workbook(path_join(trial->out, "a.xlsx"), answer, &diagnostics),
            "the workbook is written, and is whole");
}

void fuzz_writers(const struct trial *trial)
{
    if (!trial->bundle->count)
        return;
    const struct answer *answer = answer_of(trial->bundle);
    const struct table *table = answer->tables.at[0];
    const size_t width = trial->options % IS_BRIEF;
    struct screen screen = {MOST_ROWS / 2, width < NARROWEST ? 0 : width,
                            trial->options & IS_BRIEF};
    struct buffer out = {0};
    put_terminal_line(&out, answer->verdict.at[0], screen.width);
    put_terminal_table(&out, table, screen);
    if (table_rows(table))
        put_terminal_record(&out, table, 0, screen.width);
    put_markdown_table(&out, table, screen);
    require_harmless(&out);
    struct page *page = page_create(answer, "tables_page.js");
    add_table_view(page, "table", table, MOST_ROWS);
    if (!trial->is_deep)
        return;
    render_answer(answer);
    write_files(trial, answer, page);
}
