/* libmsprof_parse: read a raw Ascend profiling capture, walk its tasks, export it, query it.
 *
 * The library never prints and never exits. Different captures may be used from different threads
 * at once; one capture from one thread at a time. Every pointer that it gives out belongs to the
 * capture, and lasts until msprof_close unless its function says otherwise. Later versions only
 * add members at the ends of these structs, so do not copy them by size. */
#ifndef MSPROF_PARSE_H
#define MSPROF_PARSE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct msprof_capture;

/* The numbers are the program's exit codes. */
enum msprof_status {
    MSPROF_COMPLETE = 0,
    MSPROF_FAILED = 1,  /* no result: the diagnostics hold an error */
    MSPROF_PARTIAL = 3, /* the input is damaged: the diagnostics hold a warning */
};

enum msprof_severity { MSPROF_NOTE, MSPROF_WARNING, MSPROF_ERROR };

struct msprof_diagnostic {
    enum msprof_severity severity;
    const char *file; /* within the capture, or "" */
    int64_t offset;   /* of the first occurrence in that file, or -1 */
    uint64_t count;
    const char *cause;
};

/* One run of something on a device. Texts are valid UTF-8, and "N/A" where nothing is known. */
struct msprof_task {
    const char *name;
    const char *type;    /* as in task_time: AI_CORE, MEMCPY_ASYNC, ... */
    const char *op_type; /* as in op_summary */
    const char *input_shapes;
    int64_t start_ns; /* since the Unix epoch */
    int64_t duration_ns;
    uint32_t device, stream, task;
    int is_kernel; /* it has a row of its own in op_summary */
};

/* Flags for msprof_export. */
enum {
    MSPROF_EXPORT_TEXT = 1,
    MSPROF_EXPORT_DATABASE = 2,
    MSPROF_EXPORT_ANALYSIS = 4, /* of communication, as the two flags above select, or both ways */
    MSPROF_EXPORT_GZIP = 8,
};

const char *msprof_version(void);

/* Reads the capture in the folder that holds host/ and device_N/, with at most `threads` threads
 * (0: one for each core). Returns NULL only when out of memory; otherwise see msprof_status.
 * The path may also be a tar or a zip that holds one capture, or lead into one: "job.zip/rank_0".
 * That is unpacked in $TMPDIR until the call returns, and is exported beside it by default. */
struct msprof_capture *msprof_open(const char *path, unsigned threads);
/* NULL is allowed. */
void msprof_close(struct msprof_capture *capture);

/* Of reading the capture. */
enum msprof_status msprof_status(const struct msprof_capture *capture);

/* Those of reading, then those of the latest export. NULL past the last. The struct lasts until
 * the next call of this function, and its texts until the next export. */
const struct msprof_diagnostic *msprof_diagnostic(struct msprof_capture *capture, size_t index);

/* The tasks of each device in turn, in start order; NULL after the last. The struct lasts until
 * the next call. */
const struct msprof_task *msprof_next_task(struct msprof_capture *capture);
/* Makes msprof_next_task start again. */
void msprof_rewind(struct msprof_capture *capture);

/* Writes the vendor's files below `folder`, or into the capture if that is NULL. It never
 * destroys a file that it cannot make again, and a note says which it kept. Flags that ask for no
 * output are an error. */
enum msprof_status msprof_export(struct msprof_capture *capture, const char *folder,
                                 unsigned flags);

/* SQL over the tables of `msprof-parse query`. A query is used from one thread at a time, and its
 * pointers last until msprof_query_close unless their function says otherwise. */
struct msprof_query;

enum msprof_value_type { MSPROF_NULL, MSPROF_INTEGER, MSPROF_REAL, MSPROF_TEXT };

struct msprof_value {
    enum msprof_value_type type;
    int64_t integer;
    double real;      /* also of an integer; NAN for what is no number */
    const char *text; /* NULL unless it is a text */
};

/* Loads what the statements need from the paths: captures, frameworks' runs, exported results, or
 * folders and archives above them. Returns NULL only when out of memory; otherwise see
 * msprof_query_status. */
struct msprof_query *msprof_query_open(const char *const *paths, size_t path_count, const char *sql,
                                       unsigned threads);
/* NULL is allowed. */
void msprof_query_close(struct msprof_query *query);

/* Ask again after the last row: a statement can fail among its rows, which then just end. */
enum msprof_status msprof_query_status(const struct msprof_query *query);
/* Those of reading, the notes on what the tables lack, and then why it failed. The file is part of
 * the cause. NULL past the last. The struct lasts until the next call of this function. */
const struct msprof_diagnostic *msprof_query_diagnostic(struct msprof_query *query, size_t index);

/* Each moves to the first or the next: statement, and row of that statement. 0 if there is none. */
int msprof_query_next_result(struct msprof_query *query);
int msprof_query_next_row(struct msprof_query *query);
/* Both count from 0, and give NULL past the last column. A value's struct lasts until the next
 * call of this function, and its text until the next row. */
const char *msprof_query_column(const struct msprof_query *query, size_t column);
const struct msprof_value *msprof_query_value(struct msprof_query *query, size_t column);

/* Makes the query fail soon. Any thread or a signal handler may call it, until it is closed. */
void msprof_query_cancel(struct msprof_query *query);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
