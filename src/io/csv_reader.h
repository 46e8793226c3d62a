/* Streams a CSV, also as a spreadsheet saves it again: with title rows above the header, empty
 * rows, and commas, semicolons, tabs or bars between the cells. */
#pragma once

#include "base/names.h"

struct csv_record {
    name_list cells; /* without quotes and outer blanks; valid during the call */
    uint64_t line;   /* where it starts */
    char separator;
};

struct csv_format {
    uint64_t largest;     /* of the unpacked file, or 0 */
    const char *encoding; /* as iconv names it, or NULL for UTF-8 */
    /* Is offered each of the first lines, cut at each separator, until it accepts one. */
    bool (*is_header)(void *context, const struct csv_record *record);
    const char *no_header; /* the problem if it accepts none */
    /* Gets each later record that is not empty. Returns NULL, or what is wrong with it. */
    const char *(*take)(void *context, const struct csv_record *record);
};

/* Returns NULL or the first problem. The records after a bad one are still read. */
const char *read_csv(const char *path, const struct csv_format *format, void *context);
