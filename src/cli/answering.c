#include "cli/answering.h"

#include "base/texts.h"
#include "cli/console.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "model/summary.h"
#include "report/markdown.h"
#include "report/terminal.h"
#include "report/workbook.h"

/* Of every command's JSON. Keys are only ever added. */
enum { ANSWER_VERSION = 1 };
_Static_assert((int)ANSWER_VERSION == (int)SUMMARY_VERSION, "a saved summary is such an answer");

bool option_presentation(struct invocation *call, struct presentation *presentation)
{
    return option_choice(call, "format", presentation->format_given, "table|csv|json|markdown",
                         &presentation->format) &&
           option_unsigned(call, "top", presentation->top_given, 1, UINT32_MAX, &presentation->top);
}

static void put_table(struct buffer *out, unsigned format, const struct table *table,
                      struct screen screen)
{
    if (format == FORMAT_CSV) {
        put_csv_header(out, table);
        for (size_t row = 0; row < MIN(table_rows(table), screen.most_rows); row++)
            put_csv_row(out, table, row);
    } else if (format == FORMAT_JSON) {
        json_table(&(struct json){.out = out, .open_depth = 1}, NULL, table, screen.most_rows);
    } else if (format == FORMAT_MARKDOWN) {
        put_markdown_table(out, table, screen);
    } else {
        put_terminal_table(out, table, screen);
    }
}

static void put_for_people(struct buffer *out, const struct presentation *presentation,
                           const struct answer *answer)
{
    bool markdown = presentation->format == FORMAT_MARKDOWN;
    array_each (line, &answer->verdict) {
        (markdown ? put_markdown_text : put_for_terminal)(out, *line);
        put_text(out, markdown && line != array_last(&answer->verdict) ? "  \n" : "\n");
    }
    array_each (table, &answer->tables) {
        if (!table_rows(*table) || !(*table)->title)
            continue;
        put_text(out, markdown ? "\n### " : "\n");
        (markdown ? put_markdown_text : put_for_terminal)(out, (*table)->title);
        put_format(out, markdown ? "\n\n" : "  (--table %s)\n", (*table)->name);
        put_table(out, presentation->format, *table,
                  (struct screen){presentation->top, result_width(), true});
    }
}

static bool find_table(struct invocation *call, const char *name, const struct answer *answer,
                       unsigned *place)
{
    struct buffer names = {0};
    array_each (table, &answer->tables)
        put_format(&names, "%s%s", names.size ? "|" : "", (*table)->name);
    return option_choice(call, "table", name, buffer_text(&names), place);
}

void put_answer_json(struct buffer *out, const struct answer *answer)
{
    struct json json = {.out = out, .open_depth = 4};
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", ANSWER_VERSION);
    answer->put_json(&json, answer->source);
    json_end_object(&json);
}

enum exit_code present_answer(struct invocation *call, const struct presentation *presentation,
                              const struct answer *answer)
{
    struct buffer out = {0};
    unsigned place = 0;
    if (!answer)
        return EXIT_NOTHING;
    if (!find_table(call, presentation->table, answer, &place))
        return call->exit_code;
    if (presentation->table || presentation->format == FORMAT_CSV) {
        if (answer->tables.count)
            put_table(&out, presentation->format, answer->tables.at[place],
                      (struct screen){.most_rows =
                                          presentation->top_given ? presentation->top : SIZE_MAX});
    } else if (presentation->format == FORMAT_JSON) {
        put_answer_json(&out, answer);
    } else {
        put_for_people(&out, presentation, answer);
    }
    print_result(&out);
    diagnostic_list problems = {0};
    if (!presentation->xlsx || write_workbook(presentation->xlsx, answer, &problems))
        return answer->fails_gate ? EXIT_THRESHOLD : exit_code_of(&call->inputs);
    tell_diagnostics(&call->inputs, "", &problems);
    return EXIT_NOTHING;
}
