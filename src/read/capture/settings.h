/* A metadata file as a flat list of keys and texts. A member of an array or an object is
 * "outer.inner"; of several with one key, the last counts. */
#pragma once

#include "base/array.h"

enum { LARGEST_METADATA = 16 << 20 };

struct setting {
    const char *key, *value;
};

/* Decoders look settings up for each record, hence the index. All zeros is an empty one. */
typedef struct {
    struct setting *at; /* an array, in the order of the file */
    uint32_t count, capacity;
    struct setting_index *index;
} settings;

/* Both return NULL, or what is wrong with the file. */
const char *read_json_settings(const char *path, settings *into);
/* Lines of "key: value". */
const char *read_log_settings(const char *path, settings *into);

/* NULL if absent. */
const char *setting_text(const settings *list, const char *key);
bool setting_is(const settings *list, const char *key, const char *value);
/* These leave `value` alone unless the setting is such a number. */
bool setting_unsigned(const settings *list, const char *key, uint64_t *value);
bool setting_real(const settings *list, const char *key, double *value);
