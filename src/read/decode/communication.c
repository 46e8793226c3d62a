#include "read/decode/communication.h"

text_id name_group(struct decoding *decoding, uint64_t hash, text_id *hash_text)
{
    struct group_cache *cache = decoding->state;
    *hash_text = map_get(&cache->hash_texts, hash);
    if (*hash_text == NO_INDEX) {
        *hash_text = text_add_number(decoding->texts, hash);
        map_put(&cache->hash_texts, hash, *hash_text);
    }
    text_id name = map_get(&decoding->dictionaries->names, hash);
    return name == NO_INDEX ? *hash_text : name;
}

struct request read_request(struct decoding *decoding, struct cursor *in)
{
    uint8_t flags = read_u8(in);
    struct request request = {.relay = (int8_t)(flags & 1), .retry = (int8_t)(flags >> 1 & 1)};
    request.data_type = read_u8(in);
    request.algorithm = hashed_name(decoding, read_u64(in));
    request.count = read_u64(in);
    request.group = name_group(decoding, read_u64(in), &request.group_hash);
    return request;
}

struct movement read_movement_head(struct decoding *decoding, struct cursor *in)
{
    struct movement movement = {.name = hashed_name(decoding, read_u64(in)), .reported = 1};
    skip_bytes(in, 8); /* cclTag */
    movement.group = name_group(decoding, read_u64(in), &movement.group_hash);
    movement.local_rank = read_u32(in);
    movement.remote_rank = read_u32(in);
    movement.ranks = read_u32(in);
    return movement;
}
