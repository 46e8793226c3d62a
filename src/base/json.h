/* Small text and JSON files, read whole. Both functions return NULL, or what is wrong. */
#pragma once

#include <cjson/cJSON.h>

#include "base/buffer.h"

/* The contents end with a NUL and have no byte order mark. */
const char *read_text_file(const char *path, size_t limit, struct buffer *contents);
/* The tree lasts only while `use` runs. */
const char *read_json_object(const char *path, size_t limit,
                             void (*use)(const cJSON *root, void *context), void *context);
