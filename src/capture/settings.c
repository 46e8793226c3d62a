#include "capture/settings.h"

#include <errno.h>
#include <math.h>

#include "base/diagnostics.h"
#include "base/json.h"
#include "base/number.h"
#include "base/texts.h"

enum { LONGEST_KEY = 256 };

static void add_scalar(settings *into, const char *outer, const cJSON *item)
{
    struct buffer value = {0};
    if (!item->string || strlen(item->string) > LONGEST_KEY || strlen(outer) > LONGEST_KEY)
        return;
    if (cJSON_IsString(item))
        put_text(&value, item->valuestring);
    else if (cJSON_IsNumber(item))
        put_fixed(&value, item->valuedouble, floor(item->valuedouble) == item->valuedouble ? 0 : 6);
    else if (cJSON_IsBool(item))
        put_text(&value, cJSON_IsTrue(item) ? "true" : "false");
    else
        return;
    array_push(into, (struct setting){format_text("%s%s%s", outer, *outer ? "." : "", item->string),
                                      buffer_text(&value)});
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
    return read_json_object(path, LARGEST_METADATA, flatten, into);
}

const char *read_log_settings(const char *path, settings *into)
{
    struct buffer contents = {0};
    const char *problem = read_text_file(path, LARGEST_METADATA, &contents);
    char *rest = problem ? NULL : contents.at;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *key = strsep(&line, ":");
        if (line)
            array_push(into, (struct setting){key, line});
    }
    return problem;
}

const char *setting_text(const settings *list, const char *key)
{
    for (uint32_t i = list->count; i--;)
        if (same_text(list->at[i].key, key))
            return list->at[i].value;
    return NULL;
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
