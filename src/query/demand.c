#include "query/demand.h"

#include <ctype.h>
#include <strings.h>

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

const char *find_word(const char *sql, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = sql; *at; at++)
        if ((at == sql || !is_in_word(at[-1])) && !strncasecmp(at, word, length) &&
            !is_in_word(at[length]))
            return at;
    return NULL;
}

/* Not the star of count(*), nor that of a product. A comment after one could hide anything. */
static bool has_wildcard(const char *sql)
{
    for (const char *at = sql; (at = strchr(at, '*'));) {
        do
            at++;
        while (isspace((unsigned char)*at));
        if (*at == ',' || !strncasecmp(at, "from", 4) || starts_with(at, "--") ||
            starts_with(at, "/*"))
            return true;
    }
    return false;
}

struct demand demand_of(const char *sql)
{
    struct demand demand = {sql, .every_column = has_wildcard(sql) || find_word(sql, "natural")};
    for (enum relation_id table = 0; table < RELATIONS; table++)
        demand.tables[table] = find_word(sql, SCHEMA[table].name);
    return demand;
}
