/* The public API: queries. */
#include "msprof_parse/msprof_parse.h"

#include <stdlib.h>

#include "io/mounts.h"
#include "io/resources.h"
#include "pipeline/query.h"

struct msprof_query {
    struct scope *scope;
    struct progress progress;
    struct listener listener;
    struct inputs inputs;
    struct query query;
    enum outcome outcome; /* of the first call that did not end by itself */
    bool is_open, has_advanced, has_row;
    struct msprof_value value;
    struct msprof_diagnostic diagnostic;
};

static void hear_nothing(enum severity severity, const char *line)
{
    (void)severity, (void)line;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static void begin_quietly(struct cleanup *stop, uint32_t captures)
{
    (void)captures;
    cleanup_push(stop, do_nothing, NULL);
}

static void count_nothing(void)
{
}

struct query_opening {
    struct msprof_query *query;
    const char *const *paths;
    size_t path_count;
    const char *sql;
    unsigned threads;
};

static void open_in_scope(void *argument)
{
    const struct query_opening *opening = argument;
    struct msprof_query *own = opening->query;
    struct inputs *inputs = &own->inputs;
    use_threads(opening->threads);
    inputs->problems = table_create("problems", "severity,text");
    for (size_t i = 0; i < opening->path_count; i++)
        say(&inputs->paths, "%s", opening->paths[i]);
    if (!opening->path_count)
        tell(inputs, SEVERITY_ERROR, "no path was given");
    else
        own->is_open = open_query(&own->query, inputs, format_text("%s", opening->sql));
    unmount_archives();
    array_each (note, &own->query.notes)
        tell(inputs, SEVERITY_NOTE, *note);
}

struct msprof_query *msprof_query_open(const char *const *paths, size_t path_count, const char *sql,
                                       unsigned threads)
{
    struct msprof_query *query = calloc(1, sizeof *query);
    if (!query || !(query->scope = scope_create(1, &query->progress))) {
        free(query);
        return NULL;
    }
    query->listener = (struct listener){.progress = &query->progress,
                                        .hear = hear_nothing,
                                        .begin = begin_quietly,
                                        .count_capture = count_nothing};
    query->inputs.listener = &query->listener;
    query->outcome = scope_run(query->scope, open_in_scope,
                               &(struct query_opening){query, paths, path_count, sql, threads});
    return query;
}

static void close_in_scope(void *query)
{
    close_statements(&((struct msprof_query *)query)->query.statements);
}

void msprof_query_close(struct msprof_query *query)
{
    if (!query)
        return;
    scope_run(query->scope, close_in_scope, query); /* an unfinished median still has work to do */
    scope_destroy(query->scope);
    free(query);
}

void msprof_query_cancel(struct msprof_query *query)
{
    query->progress.cancelled = true;
}

static const char *failure_of(const struct msprof_query *query)
{
    return query->outcome != OUTCOME_DONE ? outcome_text(query->outcome)
                                          : query->query.statements.problem.text;
}

enum msprof_status msprof_query_status(const struct msprof_query *query)
{
    const struct inputs *inputs = &query->inputs;
    return !query->is_open || failure_of(query)                               ? MSPROF_FAILED
           : inputs->partial || inputs->failed || inputs->has_damaged_archive ? MSPROF_PARTIAL
                                                                              : MSPROF_COMPLETE;
}

const struct msprof_diagnostic *msprof_query_diagnostic(struct msprof_query *query, size_t index)
{
    const struct table *problems = query->inputs.problems;
    size_t told = problems ? table_rows(problems) : 0;
    enum severity severity = index < told ? SEVERITY_NOTE : SEVERITY_ERROR;
    const char *cause = index < told    ? table_row(problems, index)[1].text
                        : index == told ? failure_of(query)
                                        : NULL;
    while (severity < SEVERITY_ERROR &&
           !same_text(severity_name(severity), table_row(problems, index)[0].text))
        severity++;
    query->diagnostic =
        (struct msprof_diagnostic){(enum msprof_severity)severity, "", NO_OFFSET, 1, cause};
    return cause ? &query->diagnostic : NULL;
}

static void to_next_result(void *argument)
{
    struct msprof_query *query = argument;
    query->has_advanced = next_statement(&query->query.statements);
}

static void to_next_row(void *argument)
{
    struct msprof_query *query = argument;
    scope_report(0, 0);
    query->has_advanced = query->has_row = next_result_row(&query->query.statements);
}

static int move_on(struct msprof_query *query, void (*move)(void *))
{
    query->has_advanced = query->has_row = false;
    if (msprof_query_status(query) != MSPROF_FAILED)
        query->outcome = scope_run(query->scope, move, query);
    return query->has_advanced;
}

int msprof_query_next_result(struct msprof_query *query)
{
    return move_on(query, to_next_result);
}

int msprof_query_next_row(struct msprof_query *query)
{
    return move_on(query, to_next_row);
}

const char *msprof_query_column(const struct msprof_query *query, size_t column)
{
    const name_list *columns = &query->query.statements.columns;
    return column < columns->count ? columns->at[column] : NULL;
}

const struct msprof_value *msprof_query_value(struct msprof_query *query, size_t column)
{
    if (!query->has_row || !msprof_query_column(query, column))
        return NULL;
    const struct cell *cell = &query->query.statements.row[column];
    query->value = (struct msprof_value){.type = MSPROF_NULL, .real = cell_number(cell)};
    if (cell->type == CELL_INTEGER) {
        query->value.type = MSPROF_INTEGER;
        query->value.integer = cell->integer;
    } else if (cell->type == CELL_REAL) {
        query->value.type = MSPROF_REAL;
    } else if (cell->type == CELL_TEXT) {
        query->value.type = MSPROF_TEXT;
        query->value.text = cell->text;
    }
    return &query->value;
}
