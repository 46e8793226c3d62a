/* msprof-parse query PATH... SQL */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/console.h"
#include "cli/results.h"
#include "cli/selection.h"
#include "io/files.h"
#include "report/workbook.h"

enum { LONGEST_SQL = 1 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Gives 0 or an errno value. A pipe is as good as a file. */
static int read_to_end(int descriptor, struct buffer *text)
{
    enum { PIECE = 1 << 14 };
    for (ssize_t size; (size = read(descriptor, buffer_room(text, PIECE), PIECE));) {
        if (size < 0 && errno != EINTR)
            return errno;
        scope_report(0, 0);
        text->size += (size_t)MAX(size, 0);
        if (text->size > LONGEST_SQL)
            return EFBIG;
    }
    return 0;
}

/* "-" is stdin. NULL after a usage error. */
static const char *read_sql(struct invocation *call, const char *path)
{
    struct buffer text = {0};
    struct cleanup closing;
    bool is_stdin = same_text(path, "-");
    int own = is_stdin ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    int error = own < 0 && !is_stdin ? errno : 0;
    cleanup_push(&closing, close_descriptor, &own);
    if (!error)
        error = read_to_end(is_stdin ? STDIN_FILENO : own, &text);
    cleanup_pop(&closing);
    const char *sql = buffer_text(&text);
    if (error || !is_valid_text(sql, text.size)) {
        usage_error(call, "%s: %s", is_stdin ? "stdin" : path,
                    error == EFBIG ? "SQL may be at most 1 MiB"
                    : error        ? system_error(error)
                                   : "is not UTF-8; save the SQL as that");
        return NULL;
    }
    return starts_with(sql, BYTE_ORDER_MARK) ? sql + strlen(BYTE_ORDER_MARK) : sql;
}

/* The last operand, unless that is one more path: SQL has a blank, or at least a bracket. */
static const char *take_sql(struct invocation *call)
{
    name_list *operands = &call->inputs.paths;
    const char *last = *array_last(operands);
    bool is_file = same_text(last, "-") || starts_with(last, "/dev/fd/") ||
                   (ends_with(last, ".sql") && !is_folder(last));
    bool is_sql = !is_file && strpbrk(last, " \t\r\n(") && access(last, F_OK) != 0;
    if ((is_file || is_sql) ? operands->count < 2 : isatty(STDIN_FILENO)) {
        usage_error(call, "expected %s", call->command->operands);
        return NULL;
    }
    operands->count -= is_file || is_sql;
    return is_sql ? last : read_sql(call, is_file ? last : "-");
}

static enum exit_code report_problem(const struct sql_problem *problem)
{
    if (problem->text)
        print_problem(SEVERITY_ERROR, problem->text);
    if (problem->excerpt) {
        print_problem(SEVERITY_NOTE, problem->excerpt);
        print_problem(SEVERITY_NOTE, problem->caret);
    }
    return problem->is_in_sql ? EXIT_USAGE : EXIT_NOTHING;
}

static enum exit_code ask(struct query *query, struct inputs *inputs, const char *sql,
                          const struct presentation *presentation)
{
    if (!open_query(query, inputs, sql))
        return report_problem(&query->statements.problem);
    struct answer *sheets = presentation->xlsx ? new_answer("A query") : NULL;
    array_each (note, &query->notes)
        print_problem(SEVERITY_NOTE, *note);
    print_results(query, presentation, sheets);
    if (query->statements.problem.text || result_error())
        return report_problem(&query->statements.problem);
    if (!sheets)
        return exit_code_of(inputs);
    diagnostic_list problems = {0};
    sheets->verdict = split_list(sql, "\r\n");
    array_each (note, &query->notes)
        say(&sheets->verdict, "Note: %s.", *note);
    bool is_written = write_workbook(presentation->xlsx, sheets, &problems);
    tell_diagnostics(inputs, "", &problems);
    return is_written ? exit_code_of(inputs) : EXIT_NOTHING;
}

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = UINT32_MAX};
    const char *file = NULL, *schema = NULL;
    const struct option_spec options[] = {
        {"-f, --file=FILE", "take the SQL from this file; - is stdin", .given = &file},
        {"--schema", "describe the tables; with a PATH, its metrics too", .given = &schema},
        PRESENTATION_OPTIONS(&presentation),
        WINDOW_OPTIONS,
        SHARD_OPTION,
        JOBS_OPTION,
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, options, 0, ANY_NUMBER) || !need_operands(call, !schema, ANY_NUMBER))
        return call->exit_code;
    if (schema ? file : presentation.table) {
        usage_error(call, schema ? "--schema runs no SQL" : "--table is for --schema");
        return call->exit_code;
    }
    if (schema)
        return present_answer(call, &presentation, answer_schema(&call->inputs));
    const char *sql = file ? read_sql(call, file) : take_sql(call);
    if (!sql)
        return call->exit_code;
    struct query query = {0};
    struct cleanup closing;
    cleanup_push(&closing, close_statements, &query.statements);
    enum exit_code code = ask(&query, &call->inputs, sql, &presentation);
    cleanup_pop(&closing);
    return code;
}

const struct command QUERY_COMMAND = {
    .name = "query",
    .operands = "PATH... SQL",
    .purpose = "Answer any question with SQL over kernels, calls, steps and more",
    .run = run};
