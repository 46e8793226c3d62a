/* How the commands that answer a question present it: --format, --table, --top and --xlsx. */
#pragma once

#include "cli/options.h"
#include "model/answer.h"

/* Of every command's JSON. Keys are only ever added. */
enum { ANSWER_VERSION = 1 };

struct presentation {
    const char *format_given, *top_given, *table, *xlsx;
    unsigned format;
    uint64_t top;       /* rows of each table on the screen; set it to the command's default */
    uint64_t least_top; /* that default, where the terminal's height has raised `top`; or 0 */
};

// clang-format off
#define PRESENTATION_OPTIONS(presentation) \
    {"format", 0, "FORMAT", "table (default), csv, json or markdown", &(presentation)->format_given}, \
    {"table", 0, "NAME", "print this one table, whole", &(presentation)->table}, \
    {"top", 0, "N", "show this many rows of each table", &(presentation)->top_given}, \
    {"xlsx", 0, "FILE", "also write every table to an Excel workbook", &(presentation)->xlsx}
// clang-format on

bool option_presentation(struct invocation *call, struct presentation *presentation);

void put_answer_json(struct buffer *out, const struct answer *answer);

/* Prints the verdict and the tables that have rows; as CSV, the first table. A NULL answer is one
 * whose lack has been explained. */
enum exit_code present_answer(struct invocation *call, const struct presentation *presentation,
                              const struct answer *answer);
