/* Results go to stdout; diagnostics and progress go to stderr. */
#pragma once

#include "base/buffer.h"
#include "pipeline/inputs.h"

/* Counts the program's work, and cancels it on a signal. */
extern struct progress program_progress;

/* Hides notes, progress and status lines. */
void be_quiet(bool quiet);
bool is_quiet(void);

/* Empties the buffer. A terminal gets no control character but newline and tab, in any format. */
void print_result(struct buffer *text);
void print_text(const char *text);
/* The errno value of the first result that could not be printed, or 0. */
int result_error(void);
/* Of the terminal that results go to. Elsewhere 0, unless COLUMNS or LINES is exported. */
size_t result_width(void);
size_t result_height(void);

void print_problem(enum severity severity, const char *text);

/* Prints problems, and on a terminal a line of progress for work that takes a while. */
extern const struct listener CONSOLE;
