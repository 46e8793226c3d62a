/* What is reported while a static graph loads: its name, streams, fusions and memory plan. */
#include "read/decode/kinds.h"

static void read_name(struct decoding *decoding, struct cursor in)
{
    read_report_head(&in);
    text_id name = hashed_name(decoding, read_u64(&in));
    skip_bytes(&in, 4); /* graphId */
    map_put(&decoding->records->model_names, read_u32(&in), name);
}

/* A stream of the graph that outgrows one of the runtime's is spread over several. */
static void read_logical_stream(struct decoding *decoding, struct cursor in)
{
    enum { MOST_PARTS = 56 };
    read_report_head(&in);
    uint32_t logical = read_u32(&in), parts = read_u32(&in);
    if (parts > MOST_PARTS || logical > INT32_MAX) {
        skip_damaged(decoding, "a record declares impossible streams");
        return;
    }
    while (parts--)
        map_get_or_put(&decoding->records->engine.logical_streams, read_u32(&in), logical);
}

static void read_fusion(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct fusion fusion = {.thread = head.thread, .name = hashed_name(decoding, read_u64(&in))};
    fusion.part_count = read_u32(&in);
    if (fusion.part_count > COUNT_OF(fusion.parts)) {
        skip_damaged(decoding, "a record declares more operators than it can hold");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(fusion.bytes); i++)
        fusion.bytes[i] = read_u64(&in);
    for (size_t i = 0; i < fusion.part_count; i++)
        fusion.parts[i] = hashed_name(decoding, read_u64(&in));
    if (host_instant(decoding, head.tick, &fusion.time))
        array_push(&decoding->records->engine.fusions, fusion);
}

static void read_static_memory(struct decoding *decoding, struct cursor in)
{
    struct planned_block block;
    read_report_head(&in);
    block.bytes = (int64_t)read_u64(&in);
    uint64_t name = read_u64(&in);
    block.name = name ? hashed_name(decoding, name) : NO_INDEX;
    block.first_node = read_u64(&in);
    block.last_node = read_u64(&in);
    block.last_node += block.last_node == UINT32_MAX - 1; /* both mean never */
    skip_bytes(&in, 8);                                   /* totalAllocateMemory */
    block.model_name = hashed_name(decoding, read_u64(&in));
    block.graph = read_u32(&in);
    array_push(&decoding->records->engine.planned_blocks, block);
}

const struct kind MODEL_NAMES = {ADDITIONAL_REPORTS("additional.graph_id_map"),
                                 .loss = "some models have no name", .read_record = read_name};
const struct kind LOGICAL_STREAMS = {ADDITIONAL_REPORTS("additional.logic_stream_info"),
                                     .loss =
                                         "parts of a graph's stream may have lanes of their own",
                                     .read_record = read_logical_stream};
const struct kind FUSIONS = {ADDITIONAL_REPORTS("additional.fusion_op_info"),
                             .loss = "rows of fusion_op are missing", .read_record = read_fusion};
const struct kind STATIC_MEMORY = {ADDITIONAL_REPORTS("additional.static_op_mem"),
                                   .loss = "rows of static_op_mem are missing",
                                   .read_record = read_static_memory};
