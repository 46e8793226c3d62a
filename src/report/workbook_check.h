/* libxlsxwriter reports success after a failed write to a scratch file, and after some failed
 * allocations. So what it wrote is read back. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct workbook_counts {
    uint64_t cells, strings; /* the strings are distinct ones */
};

/* Whether each XML part closes what it opens, and they hold as much as was put in. */
bool is_whole_workbook(const char *path, struct workbook_counts wanted);
