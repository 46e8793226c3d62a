#include "query/mistakes.h"

#include <strings.h>

#include "base/words.h"

static const char *after(const char *text, const char *prefix)
{
    return starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

/* A name without its unit, such as "duration", or without its kind of core. */
static const char *nearest(const char *word, const name_list *names)
{
    array_each (name, names)
        if (!strncasecmp(*name, word, strlen(word)) && (*name)[strlen(word)] == '_')
            return *name;
    const char *closest = closest_word(word, names);
    array_each (name, names)
        if (!closest && strlen(word) > 3 && strcasestr(*name, word))
            return *name;
    return closest;
}

static const char *hint_at_column(const struct store *store, const char *statement,
                                  const char *word, const char *at)
{
    name_list columns = {0};
    struct buffer owners = {0};
    bool has_metrics =
        store->tables[TABLE_KERNELS].columns.count > SCHEMA[TABLE_KERNELS].field_count;
    for (enum relation_id id = 0; id < RELATIONS; id++) {
        array_each (column, &store->tables[id].columns) {
            if (!strcasecmp(column->name, word))
                put_format(&owners, "%s%s", owners.size ? ", " : "", SCHEMA[id].name);
            else if (find_word(statement, SCHEMA[id].name))
                array_push(&columns, column->name);
        }
    }
    const char *meant = nearest(word, &columns);
    if (owners.size)
        return format_text("it is a column of %s", buffer_text(&owners));
    if (may_name_metric(word) && !has_metrics)
        return format_text("the input has %s", describe_lack(&(struct profile){0}, HAS_METRICS));
    if (at && *at == '"')
        return format_text("%sa text goes in single quotes",
                           meant ? format_text("did you mean %s? If not, ", meant) : "");
    return meant ? format_text("did you mean %s?", meant) : "--schema lists the columns";
}

static const char *hint_among(const char *word, const name_list *names, const char *otherwise)
{
    const char *meant = closest_word(word, names);
    return meant ? format_text("did you mean %s?", meant) : otherwise;
}

static const char *hint_at_table(const char *word)
{
    name_list tables = {0};
    for (enum relation_id id = 0; id < RELATIONS; id++)
        array_push(&tables, SCHEMA[id].name);
    return hint_among(word, &tables, format_text("there are %s", join_names(&tables, ", ")));
}

static const char *hint_at_function(const char *word)
{
    name_list functions = split_list("median percentile stddev avg sum count min max round", " ");
    return !strcasecmp(word, "mean")       ? "did you mean avg?"
           : !strcasecmp(word, "quantile") ? "did you mean percentile?"
                                           : hint_among(word, &functions, NULL);
}

static size_t count_characters(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += (*from & 0xC0) != 0x80;
    return count;
}

static void point_at(struct sql_problem *problem, const char *sql, const char *at)
{
    enum { CONTEXT = 36 };
    const char *line = sql;
    unsigned number = 1;
    for (const char *next = sql; next < at; next++)
        if (*next == '\n')
            line = next + 1, number++;
    const char *from = at - MIN(at - line, CONTEXT), *to = at + MIN(strcspn(at, "\r\n"), CONTEXT);
    while (from > line && (*from & 0xC0) == 0x80)
        from--;
    while ((*to & 0xC0) == 0x80)
        to++;
    char *excerpt = format_text("%.*s", (int)(to - from), from);
    for (char *tab = excerpt; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    problem->excerpt = excerpt;
    problem->caret = format_text("%*s^", (int)count_characters(from, at), "");
    problem->text = format_text("SQL line %u, column %zu: %s", number,
                                count_characters(line, at) + 1, problem->text);
}

struct sql_problem explain_mistake(const struct store *store, const char *sql,
                                   const char *statement, const char *at, const char *complaint)
{
    bool counts_columns = strstr(complaint, "column") || strstr(complaint, "out of range");
    const char *column = after(complaint, "no such column: "),
               *table = after(complaint, "no such table: "),
               *function = after(complaint, "no such function: "), *hint = NULL;
    const char *word = column ? column : table ? table : function;
    if (word && !at)
        at = find_word(statement, word);
    const char *dot = column ? strrchr(column, '.') : NULL;
    column = dot ? dot + 1 : column;
    if (column)
        hint = hint_at_column(store, statement, column, at);
    else if (table)
        hint = hint_at_table(table);
    else if (function)
        hint = hint_at_function(function);
    struct sql_problem problem = {
        .text = format_text("%s%s%s", complaint, hint ? "; " : "", hint ? hint : ""),
        .is_in_sql = true,
        .is_certain = column ? !may_name_metric(column) : !counts_columns};
    if (at)
        point_at(&problem, sql, at);
    else
        problem.text = format_text("SQL: %s", problem.text);
    return problem;
}
