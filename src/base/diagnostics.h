/* What the library has to say about a capture. It never prints. */
#pragma once

#include "base/array.h"

enum severity {
    SEVERITY_NOTE,    /* worth knowing; the result is complete */
    SEVERITY_WARNING, /* the input is damaged; the result is partial */
    SEVERITY_ERROR,   /* no result */
};

#define NO_OFFSET (-1)

struct diagnostic {
    enum severity severity;
    const char *file; /* relative to the capture, a path of its own for an output, or "" */
    int64_t offset;   /* of the first occurrence */
    uint64_t count;
    const char *cause;
};

typedef ARRAY(struct diagnostic) diagnostic_list;

/* The texts must last as long as the scope. */
void diagnose(diagnostic_list *list, enum severity severity, const char *file, const char *cause);
#define diagnose_format(list, severity, file, ...)                                                 \
    diagnose(list, severity, file, format_text(__VA_ARGS__))
/* Says nothing if the count is 0. */
void diagnose_count(diagnostic_list *list, enum severity severity, const char *file, uint64_t count,
                    const char *cause);
bool diagnostics_reach(const diagnostic_list *list, enum severity severity);
const char *severity_name(enum severity severity);
const char *system_error(int number);
