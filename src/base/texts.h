/* The names in one capture, each stored once and always valid UTF-8. */
#pragma once

#include <pthread.h>

#include "base/intern.h"

typedef uint32_t text_id;

enum { TEXT_NA = 0 /* "N/A" */, TEXT_EMPTY = 1 };

/* Threads may add, and call text_of, at the same time. Numbers then depend on timing, so no output
 * may be ordered by them. */
struct texts {
    struct interner table;
    pthread_mutex_t lock;
};

void texts_init(struct texts *texts);
text_id text_add_bytes(struct texts *texts, const char *bytes, size_t size);
text_id text_add(struct texts *texts, const char *text);
text_id text_add_number(struct texts *texts, uint64_t number);

static inline const char *text_of(const struct texts *texts, text_id id)
{
    return __atomic_load_n(&texts->table.entries.at, __ATOMIC_ACQUIRE)[id].at;
}

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool same_text(const char *a, const char *b);
/* Starts a table with the same numbers. The original must outlast it. */
void texts_fork(struct texts *texts, const struct texts *original);
