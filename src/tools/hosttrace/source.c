#include "tools/hosttrace/source.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/texts.h"

enum { GZIP_OR_ZLIB = MAX_WBITS + 32, GZIP_FIRST = 0x1F, GZIP_SECOND = 0x8B, SNIFFED_BYTES = 256 };

/* Reads until `least` bytes are at hand, since a pipe may give a few at a time. */
static bool refill(struct source *source, size_t least)
{
    size_t size = 0;
    while (size < least && !source->ended) {
        ssize_t got = read(source->descriptor, source->chunk + size, SOURCE_CHUNK - size);
        int error = got < 0 ? errno : 0;
        size += (size_t)MAX(got, 0);
        scope_report((size_t)MAX(got, 0), 0);
        if (error && error != EINTR)
            source->problem = error == EISDIR ? "is a folder, not a trace" : file_problem(error);
        source->ended = !got || source->problem;
    }
    source->zlib.next_in = source->chunk;
    source->zlib.avail_in = (uInt)size;
    return size > 0;
}

/* Where the compressed data starts, or NULL. atrace -z puts a zlib stream after a banner. */
static unsigned char *find_packed(unsigned char *bytes, size_t size)
{
    static const char BANNER[] = "TRACE:\n\x78\x9C";
    if (size >= 2 && bytes[0] == GZIP_FIRST && bytes[1] == GZIP_SECOND)
        return bytes;
    unsigned char *banner = memmem(bytes, MIN(size, SNIFFED_BYTES), BANNER, strlen(BANNER));
    return banner ? banner + strlen("TRACE:\n") : NULL;
}

void open_source(struct source *source, const char *path)
{
    source->descriptor = same_text(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (source->descriptor < 0) {
        source->problem = file_problem(errno);
        source->ended = true;
        scope_report(0, 0); /* a signal ends the wait for a FIFO's writer */
        return;
    }
    source->chunk = memory_zeroed(SOURCE_CHUNK, 1);
    refill(source, SNIFFED_BYTES);
    unsigned char *packed = find_packed(source->chunk, source->zlib.avail_in);
    if (!packed)
        return;
    source->zlib.avail_in -= (uInt)(packed - source->chunk);
    source->zlib.next_in = packed;
    if (inflateInit2(&source->zlib, GZIP_OR_ZLIB) != Z_OK)
        scope_abandon(OUTCOME_NO_MEMORY);
    source->compressed = true;
}

static void unpack(struct source *source)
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
    else if (status == Z_BUF_ERROR && source->ended)
        source->problem = "the compressed data is cut short";
    else if (status != Z_OK && status != Z_BUF_ERROR)
        source->problem =
            format_text("the compressed data is damaged (%s)", zlib->msg ? zlib->msg : "no cause");
}

size_t read_source(struct source *source, char *to, size_t size)
{
    z_stream *zlib = &source->zlib;
    zlib->next_out = (Bytef *)to;
    zlib->avail_out = (uInt)size;
    scope_report(0, 0);
    while (zlib->avail_out && !source->problem) {
        if (!zlib->avail_in && !refill(source, 1) &&
            (!source->compressed || source->between_members || source->problem))
            break;
        if (source->compressed) {
            unpack(source);
            continue;
        }
        uInt count = MIN(zlib->avail_in, zlib->avail_out);
        memcpy(zlib->next_out, zlib->next_in, count);
        zlib->next_in += count;
        zlib->next_out += count;
        zlib->avail_in -= count;
        zlib->avail_out -= count;
    }
    return size - zlib->avail_out;
}

void close_source(void *source)
{
    struct source *open = source;
    if (open->compressed)
        inflateEnd(&open->zlib);
    close_descriptor(&open->descriptor);
}
