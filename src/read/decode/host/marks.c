/* msproftx: the marks and ranges that a program sets. A long message goes on in further records. */
#include "read/decode/kinds.h"

enum { MESSAGE_BYTES = 156 };

struct mark_decoding {
    ARRAY(struct buffer) messages; /* by mark; a character may be cut between two records */
    struct map latest;             /* by thread and id */
};

static void read_mark(struct decoding *decoding, struct cursor in)
{
    struct mark_decoding *state = decoding->state;
    mark_list *marks = &decoding->records->marks;
    struct mark mark = {0};
    read_report_head(&in);
    mark.has_domain = read_u16(&in) != 0;
    uint16_t segment = read_u16(&in);
    skip_bytes(&in, 8); /* res1 (4), magicNumber, dataTag */
    mark.pid = read_u32(&in);
    mark.thread = read_u32(&in);
    mark.category = read_u32(&in);
    mark.type = read_u32(&in);
    mark.payload_type = (int32_t)read_u32(&in);
    mark.payload = read_u64(&in);
    uint64_t start = read_u64(&in), end = read_u64(&in);
    mark.id = read_u64(&in);
    uint64_t domain = read_u64(&in), key = hash_mix(mark.id + 1, 0x9E3779B97F4A7C15) ^ mark.thread;
    mark.message_type = (int32_t)read_u32(&in);
    if (!segment) {
        if (!host_instant(decoding, start, &mark.span.start) ||
            !host_instant(decoding, MAX(start, end), &mark.span.end))
            return;
        mark.domain = mark.has_domain ? hashed_name(decoding, domain) : TEXT_EMPTY;
        map_put(&state->latest, key, marks->count);
        array_push(marks, mark);
        array_push(&state->messages, (struct buffer){0});
    }
    uint32_t owner = map_get(&state->latest, key);
    if (owner == NO_INDEX)
        skip_damaged(decoding, "part of a message has no beginning");
    else if (state->messages.at[owner].size >= LONGEST_SHARED_TEXT)
        skip_damaged(decoding, "a message is cut at 64 KiB");
    else
        put_bytes(&state->messages.at[owner], in.at,
                  strnlen((const char *)in.at, MIN(in.left, MESSAGE_BYTES)));
}

static void finish(struct decoding *decoding)
{
    struct mark_decoding *state = decoding->state;
    array_each (message, &state->messages) {
        decoding->records->marks.at[array_index(&state->messages, message)].message =
            text_add_bytes(decoding->texts, message->at, message->size);
        buffer_release(message);
    }
}

const struct kind MARKS = {ADDITIONAL_REPORTS("additional.msproftx"), .loss = "marks are missing",
                           .read_record = read_mark, .finish = finish,
                           .state_bytes = sizeof(struct mark_decoding)};
