/* Fields that the host's and the AI CPU's communication records share. */
#pragma once

#include "read/decode/decoder.h"

/* Flags, data type, algorithm, element count and group. */
struct request read_request(struct decoding *decoding, struct cursor *in);
/* Task name, tag, group, both ranks and the group's size. */
struct movement read_movement_head(struct decoding *decoding, struct cursor *in);
/* The group's name if the dictionary has it, and its hash as text in any case. */
text_id name_group(struct decoding *decoding, uint64_t hash, text_id *hash_text);

static inline uint16_t comm_code(uint32_t code)
{
    return (uint16_t)MIN(code, COMM_INVALID);
}

/* To be the `state` of a kind that uses these functions. */
struct group_cache {
    struct map hash_texts;
};
