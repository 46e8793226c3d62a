/* What a launch says about its operator: type, attributes, tensors and FFTS+ contexts. */
#include "read/decode/host/notes.h"
#include "read/decode/kinds.h"

enum { TENSORS_A_RECORD = 5, CONTEXTS_A_RECORD = 55 };

static void read_node(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, COMPACT_BYTES);
    struct report_head head = read_report_head(&in);
    text_id name = hashed_name(decoding, read_u64(&in));
    struct node_detail node = {.is_static = decoding->reader.stream->is_static};
    node.task_type = read_u32(&in);
    node.op_type = hashed_name(decoding, read_u64(&in));
    node.blocks = read_u16(&in);
    node.mix_blocks = node.blocks * read_u16(&in);
    node.hf32 = read_u32(&in) != 0;
    add_note(decoding, &decoding->records->nodes, &head, name, &node, sizeof node);
}

static void read_attributes(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    text_id name = hashed_name(decoding, read_u64(&in));
    skip_bytes(&in, 4); /* attrType */
    text_id text = map_get(&decoding->dictionaries->names, read_u64(&in));
    if (text != NO_INDEX)
        add_note(decoding, &decoding->records->attributes, &head, name, &text, sizeof text);
}

/* An operator with more tensors goes on in further records with the same time. */
static void read_tensors(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, ADDITIONAL_BYTES);
    struct report_head head = read_report_head(&in);
    text_id name = hashed_name(decoding, read_u64(&in));
    uint32_t count = read_u32(&in);
    struct tensor_detail tensors[TENSORS_A_RECORD];
    if (count > TENSORS_A_RECORD) {
        skip_damaged(decoding, "a record declares more tensors than it can hold");
        return;
    }
    read_tensor_details(&in, tensors, count);
    add_note(decoding, &decoding->records->tensors, &head, name, tensors, count * sizeof *tensors);
}

/* An operator lists its contexts; a collective gives the two ends of a range. */
static void read_contexts(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    uint64_t name = read_u64(&in);
    uint32_t count = read_u32(&in), ids[CONTEXTS_A_RECORD];
    bool is_range = head.level == LEVEL_COMMUNICATION;
    if (count > CONTEXTS_A_RECORD || (is_range && count != 2)) {
        skip_damaged(decoding, "a record has an impossible number of contexts");
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        ids[i] = read_u32(&in);
    struct records *records = decoding->records;
    add_note(decoding, is_range ? &records->context_ranges : &records->node_contexts, &head,
             is_range ? 0 : hashed_name(decoding, name), ids, count * sizeof *ids);
}

const struct kind NODES = {COMPACT_REPORTS("compact.node_basic_info"),
                           .loss = "some operators have no type and no block count",
                           .read_record = read_node, .place = place_report};
const struct kind NODE_ATTRIBUTES = {COMPACT_REPORTS("compact.node_attr_info"),
                                     .loss = "some operators have no attributes",
                                     .read_record = read_attributes, .place = place_report};
const struct kind TENSORS = {ADDITIONAL_REPORTS("additional.tensor_info"),
                             .loss = "some operators have no shapes", .read_record = read_tensors,
                             .place = place_report};
const struct kind CONTEXT_IDS = {ADDITIONAL_REPORTS("additional.context_id_info"),
                                 .loss = "some FFTS+ contexts have no name",
                                 .read_record = read_contexts, .place = place_report};
