/* What a command found, in a form that any writer can take. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "base/table.h"

enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

struct json;

/* Of a threshold that the user set. A gate never passes on what it did not judge. */
enum gate_outcome { GATE_NONE, GATE_PASSED, GATE_FAILED, GATE_INCOMPLETE, GATE_NOT_JUDGED };

/* NULL for GATE_NONE. */
static inline const char *gate_outcome_name(enum gate_outcome outcome)
{
    static const char *const NAMES[] = {NULL, "passed", "failed", "incomplete", "not judged"};
    return NAMES[outcome];
}

/* The tables' columns are JSON keys with their unit at the end, such as total_us. */
struct answer {
    const char *title;
    name_list verdict; /* a few sentences that say what matters; shown first */
    ARRAY(struct table *) tables;
    name_list caveats; /* those of its sentences that even a bare table must come with */
    enum gate_outcome gate;
    /* Adds the members of its JSON object, after the format_version. */
    void (*put_json)(struct json *json, const void *source);
    const void *source;
};

static inline struct answer *new_answer(const char *title)
{
    return lasting((struct answer){.title = title});
}

static inline void add_caveat(struct answer *answer, const char *sentence)
{
    array_push(&answer->verdict, sentence);
    array_push(&answer->caveats, sentence);
}

#define say_caveat(answer, ...) add_caveat(answer, format_text(__VA_ARGS__))

static inline void leave_out(struct answer *answer, const char *phrase)
{
    say_caveat(answer, "Left out: %s.", phrase);
}

static inline struct table *add_table(struct answer *answer, const char *name, const char *title,
                                      const char *columns)
{
    struct table *table = *array_add(&answer->tables, table_create(name, columns));
    table->title = title;
    return table;
}
