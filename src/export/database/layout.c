#include "export/database/layout.h"

#include <string.h>

#include "base/texts.h"

static bool same_bytes(struct bytes a, struct bytes b)
{
    return a.size == b.size && memcmp(a.at, b.at, a.size) == 0;
}

/* What follows any spaces, up to one of `ends`. */
static struct bytes take_until(const char **text, const char *ends)
{
    const char *start = *text + strspn(*text, " ");
    *text = start + strcspn(start, ends);
    return (struct bytes){start, (size_t)(*text - start)};
}

static bool read_affinity(struct bytes type, enum affinity *affinity)
{
    static const struct {
        const char *type;
        enum affinity affinity;
    } TYPES[] = {{"INTEGER", AFFINITY_NUMERIC},
                 {"NUMERIC", AFFINITY_NUMERIC},
                 {"REAL", AFFINITY_REAL},
                 {"TEXT", AFFINITY_TEXT},
                 {"INTEGER PRIMARY KEY", AFFINITY_ROW_ID}};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (same_bytes(type, (struct bytes){TYPES[i].type, strlen(TYPES[i].type)})) {
            *affinity = TYPES[i].affinity;
            return true;
        }
    }
    return false;
}

static bool read_key(const char *index, const struct bytes *names, struct table_layout *layout)
{
    if (!starts_with(index, "CREATE INDEX "))
        return false;
    take_until(&index, "(");
    while (*index == '(' || *index == ',') {
        index++;
        struct bytes name = take_until(&index, ",)");
        unsigned column = 0;
        while (column < layout->width && !same_bytes(names[column], name))
            column++;
        if (column == layout->width || layout->key_width == MOST_KEY_COLUMNS)
            return false;
        layout->key[layout->key_width++] = column;
    }
    return same_text(index, ")");
}

bool read_layout(const char *columns, const char *index, struct table_layout *layout)
{
    struct bytes names[MOST_PAGED_COLUMNS];
    *layout = (struct table_layout){0};
    do {
        if (layout->width == MOST_PAGED_COLUMNS)
            return false;
        names[layout->width] = take_until(&columns, " ,");
        if (!read_affinity(take_until(&columns, ","), &layout->columns[layout->width++]))
            return false;
    } while (*columns++);
    return !index || read_key(index, names, layout);
}
