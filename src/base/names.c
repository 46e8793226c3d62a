#include "base/names.h"

#include <string.h>

#include "base/texts.h"

bool list_holds(const name_list *names, const char *name)
{
    array_each (each, names)
        if (same_text(*each, name))
            return true;
    return false;
}

name_list split_list(const char *text, const char *separators)
{
    name_list parts = {0};
    char *rest = text ? format_text("%s", text) : NULL;
    for (const char *part; (part = strsep(&rest, separators));)
        array_push(&parts, part);
    return parts;
}
