#include "io/json.h"

#include <errno.h>
#include <math.h>

#include "io/source.h"

const char *read_text_file(const char *path, size_t limit, struct buffer *contents)
{
    contents->size = 0;
    const char *problem = read_whole(whole_file(path), limit, contents);
    return problem || contents->size ? problem : "empty";
}

static void delete_tree(void *root)
{
    cJSON_Delete(root);
}

/* cJSON reports its limit on nesting as it does a mistake. */
static const char *why_invalid(const char *text, const char *stop)
{
    ptrdiff_t depth = 0;
    bool quoted = false;
    for (const char *at = text; at < stop; at++) {
        if (quoted && *at == '\\')
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return depth >= CJSON_NESTING_LIMIT
               ? format_text("JSON nested deeper than the limit of %d", CJSON_NESTING_LIMIT)
               : format_text("not valid JSON at byte %td", stop - text);
}

const char *parse_json_object(const char *text, void (*use)(const cJSON *root, void *context),
                              void *context)
{
    const char *problem = NULL, *stop = NULL;
    errno = 0;
    cJSON *root = cJSON_ParseWithOpts(text, &stop, true);
    if (!root && errno == ENOMEM)
        scope_abandon(OUTCOME_NO_MEMORY);
    struct cleanup deletion;
    cleanup_push(&deletion, delete_tree, root);
    if (!root)
        problem = why_invalid(text, stop ? stop : text);
    else if (!cJSON_IsObject(root))
        problem = "not a JSON object";
    else
        use(root, context);
    cleanup_pop(&deletion);
    return problem;
}

const char *read_json_object(const char *path, size_t limit,
                             void (*use)(const cJSON *root, void *context), void *context)
{
    struct buffer contents = {0};
    const char *problem = read_text_file(path, limit, &contents);
    if (!problem)
        problem = parse_json_object(contents.at, use, context);
    buffer_release(&contents);
    return problem;
}

const cJSON *json_child(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *json_string_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_child(object, key));
}

double json_number_at(const cJSON *object, const char *key)
{
    double number = cJSON_GetNumberValue(json_child(object, key));
    return fabs(number) < 1e18 ? number : NAN;
}

int64_t json_count_at(const cJSON *object, const char *key)
{
    double number = json_number_at(object, key);
    return number >= 0 ? (int64_t)number : -1;
}
