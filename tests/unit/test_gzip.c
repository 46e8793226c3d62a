/* Pieces that are compressed apart make one gzip member. */
#include "harness.h"

#include <zlib.h>

#include "base/array.h"
#include "io/gzip.h"

/* From runs of one letter to noise, for every kind of block and many sets of codes. */
static void put_any_text(struct buffer *out)
{
    size_t size = random_bits() % (random_bits() % 30 ? 3000 : 600000);
    unsigned letters = 1 + (unsigned)(random_bits() % (2U << random_bits() % 8));
    unsigned copy_chance = (unsigned)(random_bits() % 40), longest = 4U << random_bits() % 9;
    while (out->size < size) {
        if (out->size && random_bits() % 100 < copy_chance) {
            size_t distance = 1 + random_bits() % MIN(out->size, 40000);
            for (size_t left = random_bits() % longest; left; left--)
                put_char(out, out->at[out->size - distance]);
        } else {
            put_char(out, (char)('a' + random_bits() % letters));
        }
    }
}

/* Noise, between bytes that are each twice as rare as the last, asks for
 * codes longer than the format allows. */
static void put_lopsided_text(struct buffer *out)
{
    while (out->size < 250000) {
        put_char(out, (char)(64 + random_bits() % 192));
        put_char(out, (char)__builtin_ctzll(random_bits() | 1ULL << 63));
    }
}

/* Noise that repeats at the farthest distance that the format has, or just beside it. */
static void put_distant_text(struct buffer *out)
{
    size_t period = 32767 + random_bits() % 3;
    while (out->size < 2 * period)
        put_char(out,
                 (char)(out->size < period ? (char)random_bits() : out->at[out->size - period]));
}

/* With no room around the text, a sanitizer sees a read beyond it. */
static void put_exact_copy(struct buffer *packed, struct buffer *piece)
{
    char *copy = memcpy(memory_resize(NULL, piece->size, 1), buffer_text(piece), piece->size);
    put_deflated(packed, copy, piece->size);
    memory_release(copy);
}

TEST(any_pieces_make_one_member)
{
    struct buffer all = {0}, packed = {0}, piece = {0};
    struct fingerprint print = {0};
    put_gzip_header(&packed);
    for (unsigned i = 0; i < 1000; i++) {
        struct fingerprint own = {0};
        piece.size = 0;
        (i % 100 == 0 ? put_lopsided_text : i % 100 == 1 ? put_distant_text : put_any_text)(&piece);
        put_exact_copy(&packed, &piece);
        put_bytes(&all, buffer_text(&piece), piece.size);
        fingerprint_add(&own, piece.at, piece.size);
        fingerprint_join(&print, own);
    }
    put_gzip_trailer(&packed, print);

    enum { ONLY_GZIP = 16 + MAX_WBITS };
    Bytef *unpacked = memory_zeroed(all.size, 1);
    z_stream stream = {.next_in = (Bytef *)packed.at,
                       .avail_in = (uInt)packed.size,
                       .next_out = unpacked,
                       .avail_out = (uInt)all.size};
    assert_int_equal(inflateInit2(&stream, ONLY_GZIP), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.avail_in, 0);
    assert_int_equal(stream.total_out, all.size);
    assert_memory_equal(unpacked, all.at, all.size);
    inflateEnd(&stream);
}
