/* Small text and JSON files, read whole. The readers return NULL, or what is wrong. */
#pragma once

#include <cjson/cJSON.h>

#include "base/buffer.h"

/* The contents end with a NUL and have no byte order mark. */
const char *read_text_file(const char *path, size_t limit, struct buffer *contents);
/* The tree lasts only while `use` runs. */
const char *read_json_object(const char *path, size_t limit,
                             void (*use)(const cJSON *root, void *context), void *context);
const char *parse_json_object(const char *text, void (*use)(const cJSON *root, void *context),
                              void *context);

/* These take NULL for an object. What is absent, or of another type, is NULL, NAN or -1. */
const cJSON *json_child(const cJSON *object, const char *key);
const char *json_string_at(const cJSON *object, const char *key);
double json_number_at(const cJSON *object, const char *key);
int64_t json_count_at(const cJSON *object, const char *key);

#define json_each(item, parent)                                                                    \
    for (const cJSON *item = json_first(parent); item; item = item->next)

static inline const cJSON *json_first(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}
