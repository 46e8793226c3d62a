/* Records carry times, so two slices with the same bytes are one slice that was copied. */
#include "read/capture/capture.h"

#include "base/intern.h"
#include "io/files.h"

/* Shorter slices can be alike by chance: a few records of one instant, or padding. */
enum { HEAD_BYTES = 1024, BLOCK_BYTES = 16 << 10 };

/* Gives how many bytes it read, which is 0 at the end and on failure. The reader reports those. */
static size_t read_block(const struct folder *folder, const struct slice *slice, char *to,
                         size_t size, uint64_t offset)
{
    char *path = format_text("%s/data/%s", folder->path, slice->name);
    uint64_t bytes;
    int descriptor = open_regular(path, &bytes);
    ssize_t got = descriptor < 0 ? 0 : read_at(descriptor, to, size, offset);
    close_descriptor(&descriptor);
    memory_release(path);
    return got < 0 ? 0 : (size_t)got;
}

static bool same_bytes(const struct folder *folder, const struct slice *a, const struct slice *b)
{
    char ours[BLOCK_BYTES], theirs[BLOCK_BYTES];
    for (uint64_t offset = 0; offset < a->bytes; offset += BLOCK_BYTES) {
        size_t size = MIN(BLOCK_BYTES, a->bytes - offset);
        if (read_block(folder, a, ours, size, offset) != size ||
            read_block(folder, b, theirs, size, offset) != size || memcmp(ours, theirs, size) != 0)
            return false;
    }
    return true;
}

void drop_repeated_slices(const struct folder *folder, struct data_stream *stream,
                          diagnostic_list *diagnostics)
{
    struct interner heads = {0};
    index_array first_with_head = {0};
    uint32_t kept = 0;
    bool reported = false;
    if (stream->slices.count < 2)
        return;
    array_each (slice, &stream->slices) {
        struct {
            uint64_t bytes;
            char start[HEAD_BYTES];
        } head = {.bytes = slice->bytes};
        const struct slice *original = NULL;
        if (slice->bytes >= HEAD_BYTES &&
            read_block(folder, slice, head.start, HEAD_BYTES, 0) == HEAD_BYTES) {
            uint32_t id = intern(&heads, &head, sizeof head);
            if (id >= first_with_head.count)
                array_push(&first_with_head, kept);
            else
                original = &stream->slices.at[first_with_head.at[id]];
        }
        if (!original || !same_bytes(folder, original, slice)) {
            stream->slices.at[kept++] = *slice;
            continue;
        }
        stream->bytes -= slice->bytes;
        if (reported)
            array_last(diagnostics)->count++;
        else
            diagnose(
                diagnostics, SEVERITY_WARNING, format_text("%s/data/%s", folder->name, slice->name),
                format_text(
                    "a copy of %s, which is read once; if it replaced a slice, that is missing",
                    original->name));
        reported = true;
    }
    stream->slices.count = kept;
    array_release(&first_with_head);
}
