/* A text file, described as sections of items that can be formatted in any order. */
#pragma once

#include "base/buffer.h"
#include "io/staging.h"

/* Appends items [first, end) and returns how many rows or events that made. It runs on any thread.
 */
typedef uint32_t render_items(const void *context, struct buffer *out, size_t first, size_t end);

struct section {
    size_t count;
    render_items *render;
    const void *context;
};

/* Consumers take the first CSV to mean that the timeline is complete. */
enum appearance { APPEARS_FIRST, APPEARS_SECOND, APPEARS_LAST };

/* Its name is STEM[_slice_N]SUFFIX[.gz]. Each slice has the head and the tail. */
struct document {
    const char *kind, *stem, *suffix, *head, *tail;
    enum appearance order;
    uint64_t slice_rows;  /* 0 for no limit; exact if one section makes one row an item */
    uint64_t slice_bytes; /* before compression; 0 for no limit */
    bool gzip;
    ARRAY(struct section) sections;
};

typedef ARRAY(struct document) document_list;
