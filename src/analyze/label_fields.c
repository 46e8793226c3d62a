#include "analyze/label_fields.h"

#include <regex.h>

#include "base/buffer.h"

const char *parse_template(const char *text, struct label_template *template)
{
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    struct buffer expression = {0};
    put_text(&expression, "^(.*/)?");
    for (const char *at = text; *at; at++) {
        if (*at != '{' && *at != '}') {
            put_format(&expression, "%s%c", strchr(".[()*+?|^$\\", *at) ? "\\" : "", *at);
            continue;
        }
        size_t length = strspn(at + 1, LETTERS);
        if (*at == '}' || !length || at[length + 1] != '}')
            return "braces must hold a name of letters, digits and _, as in {impl}_b{batch}";
        const char *name = format_text("%.*s", (int)length, at + 1);
        if (list_holds(&template->fields, name))
            return format_text("{%s} is there twice", name);
        if (template->fields.count == MOST_FIELDS)
            return format_text("it has more than %d fields", MOST_FIELDS);
        array_push(&template->fields, name);
        put_text(&expression, "([^/]+)");
        at += length + 1;
    }
    put_char(&expression, '$');
    template->expression = buffer_text(&expression);
    return template->fields.count ? NULL : "it has no field, such as {impl}";
}

static const char *text_of_match(const char *label, regmatch_t match)
{
    return match.rm_so < 0
               ? ""
               : format_text("%.*s", (int)(match.rm_eo - match.rm_so), label + match.rm_so);
}

struct label_fields split_label(const struct label_template *template, const char *label)
{
    struct label_fields fields = {.folder = "",
                                  .values = memory_zeroed(MOST_FIELDS, sizeof *fields.values)};
    regmatch_t matches[MOST_FIELDS + 2];
    regex_t compiled;
    if (!template->expression)
        return fields;
    if (regcomp(&compiled, template->expression, REG_EXTENDED) != 0)
        scope_abandon(OUTCOME_NO_MEMORY); /* parse_template escapes whatever else could fail */
    fields.matches = regexec(&compiled, label, COUNT_OF(matches), matches, 0) == 0;
    regfree(&compiled);
    if (fields.matches)
        fields.folder = text_of_match(label, matches[1]);
    for (uint32_t i = 0; fields.matches && i < template->fields.count; i++)
        fields.values[i] = text_of_match(label, matches[i + 2]);
    return fields;
}
