#include "base/names.h"

#include <string.h>

#include "base/buffer.h"
#include "base/texts.h"

bool list_holds(const name_list *names, const char *name)
{
    return array_find(each, names, same_text(*each, name));
}

name_list split_list(const char *text, const char *separators)
{
    name_list parts = {0};
    char *rest = text ? format_text("%s", text) : NULL;
    for (const char *part; (part = strsep(&rest, separators));)
        array_push(&parts, part);
    return parts;
}

const char *join_names(const name_list *names, const char *separator)
{
    struct buffer text = {0};
    array_each (name, names)
        put_format(&text, "%s%s", name > names->at ? separator : "", *name);
    return buffer_text(&text);
}

bool holds_for_any(bool (*test)(const char *, const char *), const char *text,
                   const char *const *words)
{
    while (*words && !test(text, *words))
        words++;
    return *words;
}

bool contains(const char *text, const char *word)
{
    return strstr(text, word);
}

bool starts_in_any_case(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}
