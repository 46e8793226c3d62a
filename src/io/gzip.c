#include "io/gzip.h"

#include <assert.h>
#include <endian.h>
#include <isa-l/igzip_lib.h>

#include "base/array.h"

enum { LEVEL = 2, LEAD_BYTES = 12, STEP_BYTES = 16 << 20, ROOM_BYTES = 64 << 10 };

struct deflater {
    struct isal_zstream stream;
    _Alignas(max_align_t) uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
};

void put_gzip_header(struct buffer *out)
{
    static const unsigned char NO_NAME_NO_TIME[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 3};
    put_bytes(out, NO_NAME_NO_TIME, sizeof NO_NAME_NO_TIME);
}

static void put_flushed(struct buffer *out, struct isal_zstream *stream, size_t size)
{
    stream->avail_in = (uint32_t)size;
    do {
        stream->next_out = (uint8_t *)buffer_room(out, ROOM_BYTES);
        stream->avail_out = ROOM_BYTES;
        int status = isal_deflate(stream);
        assert(status == COMP_OK);
        out->size += ROOM_BYTES - stream->avail_out;
    } while (stream->avail_in || stream->internal_state.state != ZSTATE_NEW_HDR);
}

/* The first bytes go alone. On x86-64, the routine that starts a stream with more than 16 hashes
 * the stream's address in place of a byte, so the output would differ from run to run. */
void put_deflated(struct buffer *out, const char *text, size_t size)
{
    struct deflater *deflater = memory_resize(NULL, 1, sizeof *deflater);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = LEVEL;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = SYNC_FLUSH;
    stream->next_in = (uint8_t *)text;
    for (size_t done = 0, step = LEAD_BYTES; done < size; done += step, step = STEP_BYTES)
        put_flushed(out, stream, MIN(step, size - done));
    memory_release(deflater);
}

void put_gzip_trailer(struct buffer *out, struct fingerprint plain)
{
    static const unsigned char LAST_EMPTY_BLOCK[] = {3, 0};
    uint32_t words[] = {htole32(plain.crc32), htole32((uint32_t)plain.bytes)};
    put_bytes(out, LAST_EMPTY_BLOCK, sizeof LAST_EMPTY_BLOCK);
    put_bytes(out, words, sizeof words);
}
