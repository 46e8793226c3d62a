/* Results go to stdout; diagnostics and progress go to stderr. */
#pragma once

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/table.h"

/* Counts the program's work, and cancels it on a signal. */
extern struct progress program_progress;

/* Hides notes, progress and status lines. */
void be_quiet(bool quiet);
bool is_quiet(void);

/* Empties the buffer. */
void print_result(struct buffer *text);
void print_text(const char *text);
/* The errno value of the first result that could not be printed, or 0. */
int result_error(void);
/* Of the terminal that results go to; 0 if they go elsewhere. */
size_t result_width(void);

void print_problem(enum severity severity, const char *text);
/* One line a cause. Their files are relative to `base`, which may be "". */
void print_diagnostics(const char *base, const diagnostic_list *diagnostics);

/* From now on, each problem also becomes a row of this table. */
struct table *keep_printed_problems(void);

/* Until cleanup_pop(stop), work that takes a while shows a line of progress on a terminal. */
void start_progress(struct cleanup *stop, uint32_t captures);
void count_finished_capture(void);
