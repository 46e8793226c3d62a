/* Records carry times, so two slices with the same bytes are one slice that was copied. */
#include "read/capture/capture.h"

#include "base/intern.h"
#include "io/files.h"

/* Shorter slices can be alike by chance: a few records of one instant, or padding. */
enum { HEAD_BYTES = 1024 };

static const char *path_of(const struct folder *folder, const struct slice *slice)
{
    return format_text("%s/data/%s", folder->path, slice->name);
}

/* A slice that cannot be read is kept, for the reader to report. */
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
            read_start(path_of(folder, slice), head.start, HEAD_BYTES) == HEAD_BYTES) {
            uint32_t id = intern(&heads, &head, sizeof head);
            if (id >= first_with_head.count)
                array_push(&first_with_head, kept);
            else
                original = &stream->slices.at[first_with_head.at[id]];
        }
        if (!original || !same_contents(path_of(folder, original), path_of(folder, slice))) {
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
