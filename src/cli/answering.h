/* How the commands that answer a question present it: --format, --table, --top and --xlsx. */
#pragma once

#include "cli/options.h"
#include "model/answer.h"

/* Of every command's JSON. Keys are only ever added. */
enum { ANSWER_VERSION = 1 };

struct presentation {
    const char *format_given, *top_given, *table, *xlsx;
    unsigned format;
    uint64_t top; /* rows of each table on the screen; set it to the command's default */
};

// clang-format off
#define FORMAT_OPTION(presentation, help) \
    {"--format=FORMAT", help, &(presentation)->format_given, .choices = "table|csv|json|markdown", .choice = &(presentation)->format}
#define PRESENTATION_OPTIONS(presentation) \
    FORMAT_OPTION(presentation, "table (default), csv, json or markdown"), \
    {"--table=NAME", "print this one table, whole", .given = &(presentation)->table}, \
    {"--top=N", "show this many rows of each table", &(presentation)->top_given, .whole = &(presentation)->top, .least = 1, .most = UINT32_MAX}, \
    {"--xlsx=FILE", "also write every table to an Excel workbook", .given = &(presentation)->xlsx}
// clang-format on

/* That is `top`, unless a tall terminal raises the default. */
size_t most_rows_on_screen(const struct presentation *presentation);

void put_answer_json(struct buffer *out, const struct answer *answer);

/* Prints the verdict and the tables that have rows; as CSV, the first table. A NULL answer is one
 * whose lack has been explained. */
enum exit_code present_answer(struct invocation *call, const struct presentation *presentation,
                              const struct answer *answer);
