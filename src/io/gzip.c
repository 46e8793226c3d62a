/* libdeflate is much faster than zlib, but ends the stream with each call. So it gets no more than
 * makes one block, and that block is opened again. The format is that of RFC 1951. */
#include "io/gzip.h"

#include <endian.h>
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    BLOCK_BYTES = 65535,
    LAST_BLOCK = 1, /* the first bit of its header */
    DYNAMIC_CODES = 2,
    BLOCK_HEADER_BITS = 3,
    END_OF_BLOCK = 256,
    LENGTH_SYMBOLS = 19,
    FIRST_REPEAT = 16, /* those before it are lengths */
};

struct bit_reader {
    const uint8_t *bytes;
    size_t next;
};

static unsigned read_bits(struct bit_reader *in, unsigned count)
{
    unsigned value = 0;
    for (unsigned i = 0; i < count; i++, in->next++)
        value |= (in->bytes[in->next / 8] >> in->next % 8 & 1U) << i;
    return value;
}

/* A symbol's Huffman code follows from the lengths of all the codes. */
static unsigned code_of(const uint8_t *lengths, unsigned count, unsigned symbol)
{
    unsigned code = 0;
    for (unsigned other = 0; other < count; other++)
        if (lengths[other] && lengths[other] < lengths[symbol] + (other < symbol))
            code += 1U << (lengths[symbol] - lengths[other]);
    return code;
}

/* The code that ends the block, from the block's description of its codes. */
static unsigned read_end_code(struct bit_reader *in)
{
    static const uint8_t ORDER[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    static const struct {
        uint8_t least, extra_bits;
    } REPEATS[] = {{3, 2}, {3, 3}, {11, 7}}; /* of the last length, of zero, of zero */
    uint8_t own_lengths[LENGTH_SYMBOLS] = {0}, lengths[512] = {0};
    uint8_t symbol_of[256] = {0}; /* plus one, by a code with a 1 before it */
    unsigned symbols = END_OF_BLOCK + 1 + read_bits(in, 5);
    read_bits(in, 5); /* the number of distances */
    for (unsigned i = 0, count = 4 + read_bits(in, 4); i < count; i++)
        own_lengths[ORDER[i]] = (uint8_t)read_bits(in, 3);
    for (uint8_t i = 0; i < LENGTH_SYMBOLS; i++)
        if (own_lengths[i])
            symbol_of[1U << own_lengths[i] | code_of(own_lengths, LENGTH_SYMBOLS, i)] = i + 1;
    for (unsigned known = 0; known < symbols;) {
        unsigned code = 1;
        while (!symbol_of[code])
            code = code << 1 | read_bits(in, 1);
        unsigned symbol = symbol_of[code] - 1U;
        if (symbol < FIRST_REPEAT) {
            lengths[known++] = (uint8_t)symbol;
        } else {
            unsigned times = REPEATS[symbol - FIRST_REPEAT].least +
                             read_bits(in, REPEATS[symbol - FIRST_REPEAT].extra_bits);
            memset(lengths + known, symbol == FIRST_REPEAT && known ? lengths[known - 1] : 0,
                   times);
            known += times;
        }
    }
    return code_of(lengths, symbols, END_OF_BLOCK);
}

/* How many zeros fill the last byte of a stream of one block; -1 for a stream of another form. The
 * last bit that is set belongs to the end code, if that has one. */
static int count_padding(const uint8_t *stream, size_t size)
{
    struct bit_reader in = {stream, 0};
    if (!size || read_bits(&in, 1) != LAST_BLOCK || read_bits(&in, 2) != DYNAMIC_CODES)
        return -1;
    unsigned end_code = read_end_code(&in);
    if (!end_code)
        return -1;
    int zeros = 0;
    for (size_t bit = 8 * size - 1; !(stream[bit / 8] >> bit % 8 & 1); bit--)
        zeros++;
    return zeros - __builtin_ctz(end_code);
}

/* An empty stored block brings the stream to the end of a byte, so that pieces concatenate. Its
 * header is zeros, for which the padding serves. */
static bool put_with_libdeflate(struct buffer *packed, struct libdeflate_compressor *compressor,
                                const char *plain, size_t size)
{
    static const uint8_t EMPTY_BLOCK[] = {0, 0, 0xFF, 0xFF};
    uint8_t *stream = (uint8_t *)buffer_room(packed, size);
    size = libdeflate_deflate_compress(compressor, plain, size, stream, size);
    int padding = count_padding(stream, size);
    if (padding < 0)
        return false;
    stream[0] ^= LAST_BLOCK;
    packed->size += size;
    if (padding < BLOCK_HEADER_BITS)
        put_char(packed, 0);
    put_bytes(packed, EMPTY_BLOCK, sizeof EMPTY_BLOCK);
    return true;
}

/* A sync flush adds the same empty block. */
static void put_with_zlib(struct buffer *packed, const char *plain, size_t size)
{
    enum { RAW_DEFLATE = -15, MEMORY_LEVEL = 8, FAST_LEVEL = 2, FLUSH_BYTES = 16 };
    size_t bound = compressBound(size) + FLUSH_BYTES;
    z_stream stream = {.next_in = (const Bytef *)plain,
                       .avail_in = (uInt)size,
                       .next_out = (Bytef *)buffer_room(packed, bound),
                       .avail_out = (uInt)bound};
    if (deflateInit2(&stream, FAST_LEVEL, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        scope_abandon(OUTCOME_NO_MEMORY);
    deflate(&stream, Z_SYNC_FLUSH);
    packed->size += stream.total_out;
    deflateEnd(&stream);
}

static void free_compressor(void *compressor)
{
    libdeflate_free_compressor(compressor);
}

void gzip_compress(struct buffer *packed, const struct buffer *plain)
{
    enum { FASTEST_LEVEL = 1 };
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
    if (!compressor)
        scope_abandon(OUTCOME_NO_MEMORY);
    struct cleanup freeing;
    cleanup_push(&freeing, free_compressor, compressor);
    size_t done = 0;
    for (size_t blocks = (plain->size + BLOCK_BYTES - 1) / BLOCK_BYTES; blocks; blocks--) {
        size_t size = (plain->size - done) / blocks;
        if (!put_with_libdeflate(packed, compressor, plain->at + done, size))
            put_with_zlib(packed, plain->at + done, size);
        done += size;
    }
    cleanup_pop(&freeing);
}

void put_gzip_header(struct buffer *out)
{
    static const unsigned char NO_NAME_NO_TIME[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    put_bytes(out, NO_NAME_NO_TIME, sizeof NO_NAME_NO_TIME);
}

void put_gzip_trailer(struct buffer *out, struct fingerprint plain)
{
    static const unsigned char LAST_EMPTY_BLOCK[] = {3, 0};
    uint32_t words[] = {htole32(plain.crc32), htole32((uint32_t)plain.bytes)};
    put_bytes(out, LAST_EMPTY_BLOCK, sizeof LAST_EMPTY_BLOCK);
    put_bytes(out, words, sizeof words);
}
