/* The bytes of a file, of a part of one, or of a pipe, a piece at a time. A whole file is unpacked
 * if it is gzipped, and text comes without its byte order mark. */
#pragma once

#include <zlib.h>

#include "base/intern.h"
#include "io/files.h"

#define WHOLE_FILE UINT64_MAX

struct extent {
    const char *path;
    uint64_t offset, size; /* the size may be WHOLE_FILE */
};

enum { SOURCE_CHUNK = 128 << 10 };

struct byte_source {
    struct extent extent;
    uint64_t limit;      /* on the unpacked size, or 0 */
    bool is_binary;      /* no byte order mark is looked for */
    bool is_trace;       /* may be a pipe, "-" for stdin, UTF-16, or packed by atrace -z */
    const char *problem; /* why it ended early, or NULL */
    uint64_t position;   /* after the last piece; among the unpacked bytes, if they are packed */
    /* The rest is private. */
    int descriptor;
    uint64_t offset, left; /* in the file */
    bool compressed, between_members;
    z_stream zlib; /* its input fields hold the unread bytes, compressed or not */
    unsigned char *chunk, *unpacked;
    struct cleanup closing;
};

static inline struct extent whole_file(const char *path)
{
    return (struct extent){path, 0, WHOLE_FILE};
}

/* For text that was joined from files, where each line may have one. */
static inline struct bytes without_byte_order_mark(struct bytes text)
{
    size_t size = text.size >= 3 && memcmp(text.at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (struct bytes){text.at + size, text.size - size};
}

/* Set the first four fields, and zero the rest. Whatever happens, close_source must follow. */
void open_source(struct byte_source *source);
/* Valid until the next call, and empty at the end. */
struct bytes next_piece(struct byte_source *source);
/* Returns the problem. */
const char *close_source(struct byte_source *source);
/* Appends all of the text. Returns NULL or a problem. */
const char *read_whole(struct extent extent, uint64_t limit, struct buffer *text);

/* Room for `each` bytes for every byte of a source that was just opened, but at most `most`. */
static inline size_t room_for(const struct byte_source *source, size_t each, size_t most)
{
    uint64_t size = source->offset - source->extent.offset + MIN(source->left, most);
    return source->compressed ? most : MIN((size + 1) * each, most);
}
