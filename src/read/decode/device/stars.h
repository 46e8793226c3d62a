/* What the records of the STARS scheduler share. */
#pragma once

#include "read/decode/decoder.h"

enum { DEVICE_MARK = 0x6BD3 };

bool is_device_record(const uint8_t *record);

/* The first word: the function in bits 0-5, a rolling count, and an entry type in bits 10-15. */
struct stars_head {
    unsigned function, entry_type;
    uint16_t id_words[2];
};

static inline struct stars_head read_stars_head(struct cursor *in)
{
    uint16_t word = read_u16(in);
    struct stars_head head = {.function = word & 0x3FU, .entry_type = word >> 10U};
    skip_bytes(in, 2); /* hex6bd3 */
    head.id_words[0] = read_u16(in);
    head.id_words[1] = read_u16(in);
    return head;
}

/* The two words are a stream and a task, but flags in the first say that bits have moved. */
static inline struct task_id unpack_id(const struct decoding *decoding, uint16_t first,
                                       uint16_t second, unsigned entry_type)
{
    unsigned stream = first, task = second;
    if (decoding->setup->chip->task_log == LOG_STARS_WIDE) /* the stream is found when linking */
        return (struct task_id){(uint32_t)second << 16 | first, 0, NO_CONTEXT};
    /* Only the wide layout sets bit 15 alone, so its ids are right even if its switch was lost. */
    if (decoding->records->wide_stream_ids || (first & 0x9000) == 0x8000) {
        if (first & 0x8000 && entry_type != ENTRY_PLACE_HOLDER &&
            entry_type != ENTRY_EVENT_RECORD) {
            stream = second;
            task = (second & 0x8000U) | (first & 0x7FFFU);
        }
        return (struct task_id){task, stream & 0x7FFF, NO_CONTEXT};
    }
    if (first & 0x1000) {
        task = (second & 0x1FFFU) | (first & 0xE000U);
    } else if (first & 0x2000) {
        stream = second;
        task = (first & 0x0FFFU) | (second & 0xF000U);
    }
    return (struct task_id){task, stream & 0x7FF, NO_CONTEXT};
}

static inline struct task_id read_id(const struct decoding *decoding, struct cursor *in)
{
    uint16_t first = read_u16(in), second = read_u16(in);
    return unpack_id(decoding, first, second, ENTRY_AI_CPU);
}
