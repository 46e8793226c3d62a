#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/texts.h"
#include "io/mounts.h"

enum {
    GZIP_OR_ZLIB = MAX_WBITS + 32,
    SNIFFED_BYTES = 256,
    SLACK = 16, /* yajl looks a few bytes past half a surrogate pair */
};

/* Reads a whole chunk, though a pipe may give a few bytes at a time. */
static bool refill(struct byte_source *source)
{
    size_t size = 0;
    while (size < SOURCE_CHUNK && source->left && !source->problem) {
        size_t wanted = MIN(SOURCE_CHUNK - size, source->left);
        ssize_t got = source->is_trace ? read(source->descriptor, source->chunk + size, wanted)
                                       : read_at(source->descriptor, source->chunk + size, wanted,
                                                 source->offset);
        int error = got < 0 ? errno : 0;
        size_t count = (size_t)MAX(got, 0);
        size += count;
        source->offset += count;
        source->left = got ? source->left - count : 0;
        scope_report(count, 0);
        if (error == EISDIR)
            source->problem = "is a folder, not a trace";
        else if (error && error != EINTR)
            source->problem = file_problem(error);
        else if (!got && !source->is_trace)
            source->problem = "shrank while it was read";
    }
    source->zlib.next_in = source->chunk;
    source->zlib.avail_in = (uInt)size;
    return size > 0;
}

/* Where the compressed data starts, or NULL. atrace -z puts a zlib stream after a banner. */
static unsigned char *find_packed(const struct byte_source *source)
{
    static const char BANNER[] = "TRACE:\n\x78\x9C";
    if (starts_with((const char *)source->chunk, "\x1F\x8B"))
        return source->chunk;
    unsigned char *banner =
        source->is_trace ? memmem(source->chunk, SNIFFED_BYTES, BANNER, strlen(BANNER)) : NULL;
    return banner ? banner + strlen("TRACE:\n") : NULL;
}

static void check_limit(struct byte_source *source, uint64_t size)
{
    if (source->limit && size > source->limit)
        source->problem =
            format_text("larger than the limit of %" PRIu64 " MiB", source->limit >> 20);
}

static void release_source(void *context)
{
    struct byte_source *source = context;
    if (source->compressed)
        inflateEnd(&source->zlib);
    close_descriptor(&source->descriptor);
}

void open_source(struct byte_source *source)
{
    struct extent extent = source->extent;
    uint64_t size = WHOLE_FILE;
    source->descriptor = !source->is_trace ? open_regular(extent.path, &size)
                         : same_text(extent.path, "-")
                             ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(located(extent.path), O_RDONLY | O_CLOEXEC | O_NOCTTY);
    cleanup_push(&source->closing, release_source, source);
    source->position = source->offset = extent.offset;
    source->left = extent.size == WHOLE_FILE ? size : extent.size;
    if (source->descriptor < 0)
        source->problem = file_problem(errno);
    else
        check_limit(source, source->left);
    scope_report(0, 0); /* a signal ends the wait for a FIFO's writer */
    source->chunk = memory_zeroed(MIN(source->left, SOURCE_CHUNK) + SLACK, 1);
    refill(source);
    unsigned char *packed = extent.size == WHOLE_FILE ? find_packed(source) : NULL;
    if (!packed)
        return;
    source->zlib.avail_in -= (uInt)(packed - source->chunk);
    source->zlib.next_in = packed;
    source->unpacked = memory_zeroed(SOURCE_CHUNK + SLACK, 1);
    if (inflateInit2(&source->zlib, GZIP_OR_ZLIB) != Z_OK)
        scope_abandon(OUTCOME_NO_MEMORY);
    source->compressed = true;
}

static void unpack(struct byte_source *source)
{
    z_stream *zlib = &source->zlib;
    /* Tapes and archives pad with zeros. */
    for (; source->between_members && zlib->avail_in && !*zlib->next_in; zlib->avail_in--)
        zlib->next_in++;
    if (source->between_members && !zlib->avail_in)
        return;
    int status = inflate(zlib, Z_NO_FLUSH);
    source->between_members = status == Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        scope_abandon(OUTCOME_NO_MEMORY);
    else if (status == Z_STREAM_END)
        inflateReset(zlib);
    else if (status == Z_BUF_ERROR && !source->left)
        source->problem = "the compressed data is cut short";
    else if (status != Z_OK && status != Z_BUF_ERROR)
        source->problem =
            format_text("the compressed data is damaged (%s)", zlib->msg ? zlib->msg : "no cause");
}

static struct bytes next_bytes(struct byte_source *source)
{
    z_stream *zlib = &source->zlib;
    if (!source->compressed) {
        if (!zlib->avail_in)
            refill(source);
        struct bytes piece = {(const char *)source->chunk, zlib->avail_in};
        zlib->avail_in = 0;
        return piece;
    }
    zlib->next_out = source->unpacked;
    zlib->avail_out = SOURCE_CHUNK;
    scope_report(0, 0);
    while (zlib->avail_out && !source->problem &&
           (zlib->avail_in || refill(source) || !(source->between_members || source->problem)))
        unpack(source);
    return (struct bytes){(const char *)source->unpacked, SOURCE_CHUNK - zlib->avail_out};
}

struct bytes next_piece(struct byte_source *source)
{
    bool starts_text = source->position == source->extent.offset && !source->is_binary;
    struct bytes piece = next_bytes(source);
    source->position += piece.size;
    check_limit(source, source->position - source->extent.offset);
    if (!starts_text)
        return piece;
    if (source->extent.size == WHOLE_FILE && !source->is_trace &&
        (starts_with(piece.at, "\xFF\xFE") || starts_with(piece.at, "\xFE\xFF"))) {
        source->problem = "saved as UTF-16 instead of UTF-8";
        piece.size = 0;
    }
    return without_byte_order_mark(piece);
}

const char *close_source(struct byte_source *source)
{
    cleanup_pop(&source->closing);
    memory_release(source->chunk);
    memory_release(source->unpacked);
    return source->problem;
}

const char *read_whole(struct extent extent, uint64_t limit, struct buffer *text)
{
    struct byte_source source = {.extent = extent, .limit = limit};
    open_source(&source);
    for (struct bytes piece; (piece = next_piece(&source)).size;)
        put_bytes(text, piece.at, piece.size);
    buffer_text(text);
    return close_source(&source);
}
