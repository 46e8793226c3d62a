/* Untrusted text stays text in each place where it is shown. */
#pragma once

#include "base/utf8.h"

/* The inside of a JSON string. */
void put_json_content(struct buffer *out, const char *text);
void put_json_string(struct buffer *out, const char *text);
/* Quoted where needed; a leading ' keeps a spreadsheet from running it as a formula. */
void put_csv_cell(struct buffer *out, const char *text);

/* Control characters and stray bytes are shown as \xNN. */
void put_for_terminal(struct buffer *out, const char *text);
