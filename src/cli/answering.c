#include "cli/answering.h"

#include "base/texts.h"
#include "cli/console.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "model/summary.h"
#include "report/terminal.h"
#include "report/workbook.h"

_Static_assert((int)ANSWER_VERSION == (int)SUMMARY_VERSION, "a saved summary is such an answer");

size_t most_rows_on_screen(const struct presentation *presentation)
{
    bool may_rise = presentation->format == FORMAT_TABLE && !presentation->top_given;
    return MAX(presentation->top, may_rise ? result_height() : 0);
}

static const struct table *with_labels_first(const struct table *table)
{
    struct table *rotated = memory_zeroed(1, sizeof *rotated);
    uint32_t rows = table_rows(table), width = table->columns.count;
    rotated->name = table->name;
    rotated->is_excerpt = table->is_excerpt;
    rotated->columns_shown = table->columns_shown + (table->columns_shown > 0);
    for (uint32_t i = 0; i < width; i++)
        array_push(&rotated->columns, table->columns.at[(i + width - 1) % width]);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t i = 0; i < width; i++)
            array_push(&rotated->cells, table_row(table, row)[(i + width - 1) % width]);
    return rotated;
}

static void put_table(struct buffer *out, unsigned format, const struct table *table,
                      struct screen screen)
{
    if (table->has_labels && format != FORMAT_CSV && format != FORMAT_JSON)
        table = with_labels_first(table);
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

static void put_for_people(struct buffer *out, unsigned format, const struct answer *answer,
                           size_t rows)
{
    bool markdown = format == FORMAT_MARKDOWN;
    struct screen screen = {rows, result_width(), true};
    array_each (line, &answer->verdict) {
        if (markdown) {
            put_markdown_text(out, *line);
            put_text(out, line != array_last(&answer->verdict) ? "  \n" : "\n");
        } else {
            put_terminal_line(out, *line, screen.width);
        }
    }
    array_each (table, &answer->tables) {
        if (!table_rows(*table) || !(*table)->title)
            continue;
        put_text(out, markdown ? "\n### " : "\n");
        if (markdown) {
            put_markdown_text(out, (*table)->title);
            put_text(out, "\n\n");
        } else {
            put_terminal_line(out, format_text("%s  (--table %s)", (*table)->title, (*table)->name),
                              screen.width);
        }
        put_table(out, format, *table, screen);
    }
}

/* The most rows of each table with which the whole answer and the next prompt are in sight. */
static size_t rows_that_fit(const struct presentation *presentation, const struct answer *answer)
{
    size_t fits = presentation->top, height = most_rows_on_screen(presentation);
    for (size_t most = height; fits < most;) {
        struct buffer trial = {0};
        size_t rows = (fits + most + 1) / 2, lines = 0;
        put_for_people(&trial, presentation->format, answer, rows);
        for (size_t i = 0; i < trial.size; i++)
            lines += trial.at[i] == '\n';
        buffer_release(&trial);
        if (lines < height)
            fits = rows;
        else
            most = rows - 1;
    }
    return fits;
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

/* A bare table has no place for the verdict, and a log must say why a gate did not pass. */
static void tell_aside(const struct presentation *presentation, const struct answer *answer)
{
    bool is_bare = presentation->table || presentation->format == FORMAT_CSV;
    bool falls_short = answer->gate == GATE_INCOMPLETE || answer->gate == GATE_NOT_JUDGED;
    if (falls_short)
        print_problem(answer->gate == GATE_INCOMPLETE ? SEVERITY_WARNING : SEVERITY_ERROR,
                      answer->gate == GATE_INCOMPLETE ? "the gate could not judge everything"
                                                      : "the gate has nothing that it can judge");
    if (is_bare || (falls_short && presentation->format != FORMAT_TABLE))
        array_each (caveat, &answer->caveats)
            print_problem(SEVERITY_WARNING, *caveat);
}

static enum exit_code exit_code_after(const struct answer *answer, const struct inputs *inputs)
{
    return answer->gate == GATE_FAILED       ? EXIT_THRESHOLD
           : answer->gate == GATE_NOT_JUDGED ? EXIT_NOTHING
           : answer->gate == GATE_INCOMPLETE ? EXIT_PARTIAL
                                             : exit_code_of(inputs);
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
            put_table(
                &out, presentation->format, answer->tables.at[place],
                (struct screen){.most_rows = presentation->top_given ? presentation->top : SIZE_MAX,
                                .width = result_width()});
    } else if (presentation->format == FORMAT_JSON) {
        put_answer_json(&out, answer);
    } else {
        put_for_people(&out, presentation->format, answer, rows_that_fit(presentation, answer));
    }
    print_result(&out);
    tell_aside(presentation, answer);
    diagnostic_list problems = {0};
    if (!presentation->xlsx || write_workbook(presentation->xlsx, answer, &problems))
        return exit_code_after(answer, &call->inputs);
    tell_diagnostics(&call->inputs, "", &problems);
    return EXIT_NOTHING;
}
