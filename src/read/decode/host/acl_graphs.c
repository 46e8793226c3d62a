/* ACL graphs are captured once and replayed. Their kernels have no launch call to describe them. */
#include "read/decode/host/notes.h"
#include "read/decode/kinds.h"

enum {
    HEAD_BYTES = 24,
    LENGTH_OFFSET = 12,
    MOST_TENSORS = 1024,
    TENSOR_BYTES = 44,
    OPERATOR_BYTES = 64, /* before its tensors */
    CANN_85_OPERATOR_BYTES = 48,
};

static void read_stream_change(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct stream_capture change = {.ends = read_u16(&in) != 0};
    change.stream = read_u16(&in);
    change.original = read_u16(&in);
    change.model = read_u16(&in);
    change.device = read_u16(&in);
    if (host_instant(decoding, head.tick, &change.time))
        array_push(&decoding->records->stream_captures, change);
}

static void read_stream_change_v2(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct stream_capture change = {.device = read_u16(&in)};
    change.ends = read_u8(&in) != 0;
    skip_bytes(&in, 1); /* rsv */
    change.stream = (uint16_t)read_u32(&in);
    change.original = (uint16_t)read_u32(&in);
    change.model = (uint16_t)read_u32(&in);
    if (host_instant(decoding, head.tick, &change.time))
        array_push(&decoding->records->stream_captures, change);
}

/* CANN 9.2 writes each change in both forms. */
static bool lacks_first_form(const struct setup *setup, const struct folder *folder)
{
    (void)setup;
    array_each (stream, &folder->streams)
        if (same_text(stream->stem, CAPTURED_STREAMS.stems[0]))
            return false;
    return true;
}

static void read_operator(struct decoding *decoding, struct cursor in)
{
    struct captured_operators *all = &decoding->records->captured;
    struct report_head head = read_report_head(&in);
    struct captured_operator found = {.node.is_static = decoding->reader.stream->is_static};
    skip_bytes(&in, 4); /* modelId */
    uint32_t device = read_u32(&in), stream = read_u32(&in), task = read_u32(&in);
    if (decoding->setup->chip->task_log != LOG_STARS_WIDE)
        task &= UINT16_MAX; /* the upper half counts the stream's flips */
    found.key = captured_key((uint16_t)device, (uint16_t)stream, task);
    found.node.task_type = read_u32(&in);
    found.node.blocks = read_u16(&in);
    found.node.mix_blocks = found.node.blocks * read_u16(&in);
    found.name = hashed_name(decoding, read_u64(&in));
    found.node.op_type = hashed_name(decoding, read_u64(&in));
    found.attributes = TEXT_EMPTY;
    /* Only the length tells the two layouts apart. */
    if (head.length % TENSOR_BYTES != CANN_85_OPERATOR_BYTES % TENSOR_BYTES) {
        uint64_t attributes = read_u64(&in);
        found.attributes = attributes ? hashed_name(decoding, attributes) : TEXT_EMPTY;
        skip_bytes(&in, 8); /* reserve2 */
    }
    found.node.hf32 = read_u32(&in) != 0;
    size_t count = read_u32(&in);
    struct tensor_detail tensors[MOST_TENSORS];
    count = MIN(MIN(count, MOST_TENSORS), in.left / TENSOR_BYTES);
    read_tensor_details(&in, tensors, count);
    found.tensors = intern(&all->tensors, tensors, count * sizeof *tensors);
    if (host_instant(decoding, head.tick, &found.time))
        array_push(&all->operators, found);
}

static size_t size_of_operator(const uint8_t *head)
{
    uint32_t length = read_u32(&(struct cursor){head + LENGTH_OFFSET, 4});
    bool credible =
        length >= CANN_85_OPERATOR_BYTES && length <= OPERATOR_BYTES + MOST_TENSORS * TENSOR_BYTES;
    return is_report(head) && credible ? HEAD_BYTES + length : 0;
}

const struct kind CAPTURED_STREAMS = {COMPACT_REPORTS("compact.capture_stream_info"),
                                      .loss = "tasks of ACL graphs may have no model id",
                                      .read_record = read_stream_change};
const struct kind CAPTURED_STREAMS_V2 = {COMPACT_REPORTS("compact.capture_stream_info_v2"),
                                         .loss = "tasks of ACL graphs may have no model id",
                                         .read_record = read_stream_change_v2,
                                         .applies = lacks_first_form};
const struct kind CAPTURED_OPERATORS = {.stems = {"variable.capture_op_info"},
                                        .sides = ON_HOST,
                                        .loss =
                                            "kernels of ACL graphs are named after their binaries",
                                        .format = {HEAD_BYTES, .size_of = size_of_operator},
                                        .read_record = read_operator};
/* It shares a list with the other form, so it must not be read at the same time. */
const struct kind CAPTURED_OPERATORS_PADDED = {
    ADDITIONAL_REPORTS("additional.capture_op_info"),
    .loss = "kernels of ACL graphs are named after their binaries", .read_record = read_operator,
    .pass = PASS_LAST};
