/* What some SQL may read. Only that is kept of each capture, so that a job fits into memory. */
#pragma once

#include "query/schema.h"

struct demand {
    const char *sql;
    bool tables[RELATIONS];
    uint64_t unread_fields[RELATIONS]; /* a bit for each, once SQLite has told */
    bool every_column;                 /* as with `select *` */
};

/* From its words alone, so it errs towards more. The text must last. */
struct demand demand_of(const char *sql);

/* Where the SQL first has that whole word, in any letter case; or NULL. */
const char *find_word(const char *sql, const char *word);

static inline bool wants_column(const struct demand *demand, const char *name)
{
    return demand->every_column || find_word(demand->sql, name);
}

static inline bool wants_field(const struct demand *demand, enum relation_id table, uint32_t place)
{
    return demand->tables[table] && !(demand->unread_fields[table] >> place & 1) &&
           wants_column(demand, SCHEMA[table].fields[place].name);
}
