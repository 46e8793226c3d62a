#include "io/gzip.h"

#include <endian.h>

void put_gzip_header(struct buffer *out)
{
    static const unsigned char NO_NAME_NO_TIME[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 3};
    put_bytes(out, NO_NAME_NO_TIME, sizeof NO_NAME_NO_TIME);
}

void put_gzip_trailer(struct buffer *out, struct fingerprint plain)
{
    static const unsigned char LAST_EMPTY_BLOCK[] = {3, 0};
    uint32_t words[] = {htole32(plain.crc32), htole32((uint32_t)plain.bytes)};
    put_bytes(out, LAST_EMPTY_BLOCK, sizeof LAST_EMPTY_BLOCK);
    put_bytes(out, words, sizeof words);
}
