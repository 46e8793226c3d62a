#include "model/collective.h"

#include <string.h>
#include <strings.h>

bool is_point_to_point(const char *name)
{
    static const char *const PREFIXES[] = {"hcom_send", "hcom_receive", "hcom_batchsendrecv"};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (strncasecmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    return false;
}

size_t collective_type_length(const char *name)
{
    const char *counts = strstr(name, "__");
    return counts ? (size_t)(counts + 1 - name) : strlen(name);
}
