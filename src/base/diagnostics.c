#include "base/diagnostics.h"

#include <string.h>

void diagnose(diagnostic_list *list, enum severity severity, const char *file, const char *cause)
{
    diagnose_count(list, severity, file, 1, cause);
}

void diagnose_count(diagnostic_list *list, enum severity severity, const char *file, uint64_t count,
                    const char *cause)
{
    if (count)
        array_push(list, (struct diagnostic){severity, file, NO_OFFSET, count, cause});
}

bool diagnostics_reach(const diagnostic_list *list, enum severity severity)
{
    return array_find(diagnostic, list, diagnostic->severity >= severity);
}

const char *severity_name(enum severity severity)
{
    return severity == SEVERITY_NOTE ? "note" : severity == SEVERITY_WARNING ? "warning" : "error";
}

const char *system_error(int number)
{
    char text[128];
    return format_text("%s", strerror_r(number, text, sizeof text));
}
