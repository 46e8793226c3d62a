/* What a command found, in a form that any writer can take. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "base/table.h"

/* The tables' columns are JSON keys with their unit at the end, such as total_us. */
struct answer {
    const char *title;
    name_list verdict; /* a few sentences that say what matters; shown first */
    ARRAY(struct table *) tables;
};

static inline struct table *add_table(struct answer *answer, const char *name, const char *title,
                                      const char *columns)
{
    struct table *table = *array_add(&answer->tables, table_create(name, columns));
    table->title = title;
    return table;
}
