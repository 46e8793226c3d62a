/* SQLite's complaint about a statement, with its place and what may have been meant. */
#pragma once

#include "query/store.h"

struct sql_problem {
    const char *text;            /* NULL if there is none */
    const char *excerpt, *caret; /* two lines that point at the word; or NULL */
    bool is_in_sql;              /* rather than met while running it */
    bool is_certain;             /* no capture's metric columns could mend it */
};

/* `statement` is a place in `sql`; so is `at`, or NULL if SQLite does not tell. */
struct sql_problem explain_mistake(const struct store *store, const char *sql,
                                   const char *statement, const char *at, const char *complaint);
