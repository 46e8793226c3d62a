#include "read/capture/blocks.h"

#include "io/files.h"

static char *path_of(const struct blocked_stream *stream, uint32_t slice)
{
    return format_text("%s/data/%s", stream->folder->path, stream->stream->slices.at[slice].name);
}

static bool is_whole(const struct blocked_stream *stream, uint32_t index)
{
    const struct slice *slice = &stream->stream->slices.at[index];
    char *path = path_of(stream, index);
    uint64_t written;
    bool declared = slice->has_done && written_size(path, &written);
    memory_release(path);
    return slice->number == index && slice->has_data && slice->bytes % stream->format.size == 0 &&
           (declared ? slice->bytes == written : slice->bytes > 0);
}

bool cut_into_blocks(struct blocked_stream *stream, size_t block_bytes)
{
    size_t step = MAX(block_bytes / stream->format.size, 1) * stream->format.size;
    uint64_t position = 0;
    for (uint32_t i = 0; i < stream->stream->slices.count; i++) {
        uint64_t bytes = stream->stream->slices.at[i].bytes;
        if (!is_whole(stream, i))
            return false;
        array_push(&stream->slice_starts, position);
        position += bytes;
        for (uint64_t offset = 0; offset < bytes; offset += step)
            array_push(&stream->blocks,
                       (struct stream_block){offset, i, (uint32_t)MIN(step, bytes - offset)});
    }
    return true;
}

void begin_blocks(struct block_reader *reader)
{
    reader->descriptor = -1;
    cleanup_push(&reader->closing, close_descriptor, &reader->descriptor);
}

const uint8_t *read_block(struct block_reader *reader, uint32_t index)
{
    const struct blocked_stream *stream = reader->stream;
    const struct stream_block *block = &stream->blocks.at[index];
    uint8_t *bytes = (uint8_t *)buffer_room(&reader->room, block->bytes);
    if (reader->descriptor < 0 || reader->slice != block->slice) {
        char *path = path_of(stream, block->slice);
        uint64_t size;
        close_descriptor(&reader->descriptor);
        reader->descriptor = open_regular(path, &size);
        reader->slice = block->slice;
        memory_release(path);
    }
    if (reader->descriptor < 0 ||
        read_at(reader->descriptor, bytes, block->bytes, block->offset) != (ssize_t)block->bytes)
        return NULL;
    scope_report(block->bytes, 0);
    return bytes;
}

void end_blocks(struct block_reader *reader)
{
    cleanup_pop(&reader->closing);
    buffer_release(&reader->room);
}
