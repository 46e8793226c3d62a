#include "io/gzip.h"

#include <endian.h>
#define ZLIB_CONST
#include <zlib.h>

enum { RAW_DEFLATE = -15, MEMORY_LEVEL = 8, FAST_LEVEL = 2, FLUSH_BYTES = 16 };

void gzip_compress(struct gzip_piece *piece, const struct buffer *plain)
{
    if (plain->size > UINT32_MAX / 2)
        scope_abandon(OUTCOME_NO_MEMORY);
    size_t bound = compressBound(plain->size) + FLUSH_BYTES;
    piece->packed.size = 0;
    z_stream stream = {.next_in = (const Bytef *)plain->at,
                       .avail_in = (uInt)plain->size,
                       .next_out = (Bytef *)buffer_room(&piece->packed, bound),
                       .avail_out = (uInt)bound};
    if (deflateInit2(&stream, FAST_LEVEL, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        scope_abandon(OUTCOME_NO_MEMORY);
    /* A sync flush ends on a byte boundary without closing the stream, so pieces concatenate. */
    deflate(&stream, Z_SYNC_FLUSH);
    piece->packed.size = stream.total_out;
    deflateEnd(&stream);
    piece->plain = (struct fingerprint){0};
    fingerprint_add(&piece->plain, plain->at, plain->size);
}

void gzip_count(struct fingerprint *totals, const struct gzip_piece *piece)
{
    totals->crc32 =
        (uint32_t)crc32_combine(totals->crc32, piece->plain.crc32, (z_off_t)piece->plain.bytes);
    totals->bytes += piece->plain.bytes;
}

void put_gzip_header(struct buffer *out)
{
    static const unsigned char NO_NAME_NO_TIME[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    put_bytes(out, NO_NAME_NO_TIME, sizeof NO_NAME_NO_TIME);
}

void put_gzip_trailer(struct buffer *out, const struct fingerprint *totals)
{
    static const unsigned char LAST_EMPTY_BLOCK[] = {3, 0};
    uint32_t words[] = {htole32(totals->crc32), htole32((uint32_t)totals->bytes)};
    put_bytes(out, LAST_EMPTY_BLOCK, sizeof LAST_EMPTY_BLOCK);
    put_bytes(out, words, sizeof words);
}
