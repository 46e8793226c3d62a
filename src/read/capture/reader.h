/* Presents a file's slices as one stream of records or lines, and reports what is damaged. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "read/capture/capture.h"

enum { LONGEST_LINE = 16 << 20 };

typedef ARRAY(uint64_t) position_list;

struct reader {
    const struct folder *folder;
    const struct data_stream *stream;
    diagnostic_list *diagnostics;
    const char *loss;        /* what damage costs, as in "tasks are missing" */
    const char *path, *file; /* in place of a folder and a stream: one file, and its name */
    uint64_t bytes, records, skipped; /* the first is the size of the file last opened */
    int error;                        /* of reading `path` */
    bool stop;                        /* set to read no further */
    /* The rest is private. */
    uint64_t position; /* of the current record among the bytes read */
    position_list slice_starts;
    struct {
        const char *cause;
        uint32_t diagnostic;
    } reported[16];
    unsigned reported_count;
};

struct record_format {
    size_t size;
    /* Whether a whole record's bytes look like one. NULL if the format has no mark. */
    bool (*is_record)(const uint8_t *record);
    /* For records that state their size, in a head of `size` bytes. 0 if that is no head. */
    size_t (*size_of)(const uint8_t *head);
};

void read_records(struct reader *reader, struct record_format format,
                  void (*take)(void *context, struct cursor record), void *context);
/* Each line comes without its ending, followed by a NUL, and may be changed. */
void read_lines(struct reader *reader, void (*take)(void *context, char *line, size_t length),
                void *context);

/* Cuts bytes into records or lines. */
struct framer {
    /* Returns how many bytes it is done with. `last`: none follow without a break. */
    size_t (*consume)(struct framer *framer, char *bytes, size_t size, bool last);
    struct reader *reader;
    struct buffer pending;
    uint64_t pending_position;
    uint64_t written_position; /* where the next byte was in the undamaged file */
    size_t unit;               /* the record size, or 1 */
    size_t to_skip;            /* the rest of a record whose head was lost */
    bool after_break;
};

void read_stream(struct framer *framer);

/* Both are about the current record. `cause` is a literal, and is reported once, with a count. */
void reader_report(struct reader *reader, enum severity severity, const char *cause,
                   uint64_t count);
void reader_skip(struct reader *reader, enum severity severity, const char *cause);
/* The path of the stream's first slice within the capture. */
const char *stream_file(const struct folder *folder, const struct data_stream *stream);
/* What the .done twin of a slice says that it holds. False if that is not known. */
bool written_size(const char *path, uint64_t *size);
