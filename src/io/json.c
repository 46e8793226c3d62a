#include "io/json.h"

#include <errno.h>
#include <math.h>

#include "base/diagnostics.h"
#include "base/texts.h"
#include "io/files.h"

const char *read_text_file(const char *path, size_t limit, struct buffer *contents)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    int error = read_small_file(path, limit, contents);
    if (error == EFBIG)
        return format_text("larger than the limit of %zu MiB", limit >> 20);
    if (error)
        return file_problem(error);
    const char *text = buffer_text(contents);
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        return "saved as UTF-16 instead of UTF-8";
    if (starts_with(text, BYTE_ORDER_MARK)) {
        contents->size -= strlen(BYTE_ORDER_MARK);
        memmove(contents->at, text + strlen(BYTE_ORDER_MARK), contents->size + 1);
    }
    return contents->size ? NULL : "empty";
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
