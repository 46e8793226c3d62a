/* How the commands that answer a question present it: --format, --table, --top and --xlsx. */
#pragma once

#include "cli/options.h"
#include "io/json_writer.h"
#include "model/answer.h"

enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

struct presentation {
    const char *format_given, *top_given, *table, *xlsx;
    unsigned format;
    uint64_t top; /* rows of each table on the screen; set it to the command's default */
};

// clang-format off
#define PRESENTATION_OPTIONS(presentation) \
    {"format", 0, "FORMAT", "table (default), csv, json or markdown", &(presentation)->format_given}, \
    {"table", 0, "NAME", "print this one table, whole", &(presentation)->table}, \
    {"top", 0, "N", "show this many rows of each table", &(presentation)->top_given}, \
    {"xlsx", 0, "FILE", "also write every table to an Excel workbook", &(presentation)->xlsx}
// clang-format on

bool option_presentation(struct invocation *call, struct presentation *presentation);

/* Adds the members of the command's JSON object, after its format_version. */
typedef void put_members(struct json *json, const void *context);

void put_answer_json(struct buffer *out, put_members *put_json, const void *context);

/* Prints the verdict and the tables that have rows; as CSV, the first table. False, with the exit
 * code set, if there is no such --table or the workbook cannot be written. */
bool present_answer(struct invocation *call, const struct presentation *presentation,
                    const struct answer *answer, put_members *put_json, const void *context);
