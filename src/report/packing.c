#include "report/packing.h"

#include <libdeflate.h>

enum { DEFLATE_LEVEL = 4 };

void begin_pack(struct pack *pack)
{
    *pack = (struct pack){.json.out = &pack->text};
    json_begin_object(&pack->json, NULL);
}

static void point_to_bytes(struct pack *pack, const char *key, size_t count)
{
    json_begin_array(&pack->json, key);
    json_unsigned(&pack->json, NULL, pack->bytes.size);
    json_unsigned(&pack->json, NULL, count);
    json_end_array(&pack->json);
}

void begin_numbers(struct pack *pack, const char *key, size_t count)
{
    point_to_bytes(pack, key, count);
}

/* The sign is the lowest bit. Then seven bits a byte, lowest first; the eighth says "more". */
void pack_number(struct pack *pack, int64_t number)
{
    uint64_t bits = number < 0 ? ~(uint64_t)number << 1 | 1 : (uint64_t)number << 1;
    for (; bits >= 0x80; bits >>= 7)
        put_char(&pack->bytes, (char)(bits | 0x80));
    put_char(&pack->bytes, (char)bits);
}

void pack_json(struct pack *pack, const char *key, const struct buffer *json)
{
    point_to_bytes(pack, key, json->size);
    put_bytes(&pack->bytes, json->at, json->size);
}

static struct buffer deflated(const struct buffer *plain)
{
    struct buffer packed = {0};
    size_t bound = libdeflate_zlib_compress_bound(NULL, plain->size);
    char *room = buffer_room(&packed, bound);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor)
        scope_abandon(OUTCOME_NO_MEMORY);
    packed.size = libdeflate_zlib_compress(compressor, plain->at, plain->size, room, bound);
    libdeflate_free_compressor(compressor);
    return packed;
}

static struct buffer base64(const struct buffer *bytes)
{
    static const char DIGITS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    struct buffer text = {0};
    for (size_t first = 0; first < bytes->size; first += 3) {
        size_t count = MIN(bytes->size - first, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)(unsigned char)bytes->at[first + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            put_char(&text, DIGITS[i <= count ? bits >> (18 - 6 * i) & 63 : 64]);
    }
    return text;
}

struct buffer end_pack(struct pack *pack)
{
    json_end_object(&pack->json); /* which ends its one line */
    if (pack->bytes.size)
        put_bytes(&pack->text, pack->bytes.at, pack->bytes.size);
    buffer_release(&pack->bytes);
    struct buffer packed = deflated(&pack->text), text = base64(&packed);
    buffer_release(&pack->text);
    buffer_release(&packed);
    return text;
}
