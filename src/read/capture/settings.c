#include "read/capture/settings.h"

#include <math.h>

#include "base/diagnostics.h"
#include "base/number.h"
#include "base/texts.h"
#include "io/json.h"
#include "io/lines.h"

enum { LONGEST_KEY = 256, LONGEST_VALUE = 4096, MOST_SETTINGS = 100000 };

struct setting_index {
    struct interner keys;
    struct map last_of_key;
};

/* Takes one too many, to show that there were more. */
static void add_setting(settings *into, const char *key, const char *value)
{
    if (into->count > MOST_SETTINGS || strlen(value) > LONGEST_VALUE)
        return;
    if (!into->index)
        into->index = memory_zeroed(1, sizeof *into->index);
    uint32_t id = intern(&into->index->keys, key, strlen(key));
    map_put(&into->index->last_of_key, id, into->count);
    array_push(into, (struct setting){interned(&into->index->keys, id), value});
}

static const char *check_count(const settings *list, const char *problem)
{
    return !problem && list->count > MOST_SETTINGS
               ? format_text("holds more than the limit of %d values", MOST_SETTINGS)
               : problem;
}

static void add_scalar(settings *into, const char *outer, const cJSON *item)
{
    struct buffer value = {0};
    if (!item->string || into->count > MOST_SETTINGS || strlen(item->string) > LONGEST_KEY ||
        strnlen(outer, LONGEST_KEY + 1) > LONGEST_KEY)
        return;
    if (cJSON_IsString(item))
        put_text(&value, item->valuestring);
    else if (cJSON_IsNumber(item))
        put_fixed(&value, item->valuedouble, floor(item->valuedouble) == item->valuedouble ? 0 : 6);
    else if (cJSON_IsBool(item))
        put_text(&value, cJSON_IsTrue(item) ? "true" : "false");
    else
        return;
    char *key = format_text("%s%s%s", outer, *outer ? "." : "", item->string);
    add_setting(into, key, buffer_text(&value));
    memory_release(key);
}

static void add_members(settings *into, const char *outer, const cJSON *object)
{
    for (const cJSON *member = object->child; member; member = member->next)
        add_scalar(into, outer, member);
}

static void flatten(const cJSON *root, void *into)
{
    add_members(into, "", root);
    for (const cJSON *item = root->child; item; item = item->next) {
        add_members(into, item->string, item);
        for (const cJSON *element = item->child; element; element = element->next)
            add_members(into, item->string, element);
    }
}

const char *read_json_settings(const char *path, settings *into)
{
    return check_count(into, read_json_object(path, LARGEST_METADATA, flatten, into));
}

const char *read_log_settings(const char *path, settings *into)
{
    struct buffer contents = {0};
    const char *problem = read_text_file(path, LARGEST_METADATA, &contents);
    struct line_cutter in = lines_of(problem ? "" : contents.at);
    for (struct bytes line; cut_line(&in, true, &line);) {
        char *value = format_text("%.*s", (int)line.size, line.at), *key = strsep(&value, ":");
        if (value)
            add_setting(into, key, value);
        else
            memory_release(key);
    }
    return check_count(into, problem);
}

const char *setting_text(const settings *list, const char *key)
{
    const struct setting_index *index = list->index;
    uint32_t last =
        index ? map_get(&index->last_of_key, find_interned(&index->keys, key, strlen(key)))
              : NO_INDEX;
    return last == NO_INDEX ? NULL : list->at[last].value;
}

bool setting_is(const settings *list, const char *key, const char *value)
{
    const char *text = setting_text(list, key);
    return text && same_text(text, value);
}

bool setting_unsigned(const settings *list, const char *key, uint64_t *value)
{
    const char *text = setting_text(list, key);
    uint64_t number;
    if (!text || !parse_unsigned(text, &number))
        return false;
    *value = number;
    return true;
}

bool setting_real(const settings *list, const char *key, double *value)
{
    const char *text = setting_text(list, key);
    double number;
    if (!text || !parse_real(text, &number))
        return false;
    *value = number;
    return true;
}
