/* Reads an undamaged stream of records in blocks, which can be taken in any order. */
#pragma once

#include "read/capture/reader.h"

/* Whole records of one slice. */
struct stream_block {
    uint64_t offset;
    uint32_t slice, bytes;
};

struct blocked_stream {
    const struct folder *folder;
    const struct data_stream *stream;
    struct record_format format;
    ARRAY(struct stream_block) blocks;
    position_list slice_starts;
};

/* Set the first three members. False if a slice is missing, or is not whole records. */
bool cut_into_blocks(struct blocked_stream *stream, size_t block_bytes);

/* Start with `stream` set. */
struct block_reader {
    const struct blocked_stream *stream;
    /* The rest is private. */
    struct buffer room;
    struct cleanup closing;
    uint32_t slice;
    int descriptor;
};

void begin_blocks(struct block_reader *reader);
/* The block's bytes, until the next call. NULL if they cannot be read. */
const uint8_t *read_block(struct block_reader *reader, uint32_t index);
void end_blocks(struct block_reader *reader);
