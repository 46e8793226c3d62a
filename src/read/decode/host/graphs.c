/* What is reported while a static graph loads: its name, its fusions and its memory plan. */
#include "read/decode/sampling.h"

static void read_name(struct decoding *decoding, struct cursor in)
{
    read_report_head(&in);
    text_id name = hashed_name(decoding, read_u64(&in));
    skip_bytes(&in, 4); /* the graph */
    map_put(&decoding->records->model_names, read_u32(&in), name);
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
        array_push(&decoding->records->fusions, fusion);
}

static void read_static_memory(struct decoding *decoding, struct cursor in)
{
    struct table *row =
        csv_row(decoding, "static_op_mem",
                "Device_id,Op Name,Model Name,Graph ID,Node Index Start,Node Index End,Size(KB)");
    read_report_head(&in);
    int64_t bytes = (int64_t)read_u64(&in);
    uint64_t name = read_u64(&in), first = read_u64(&in), last = read_u64(&in);
    skip_bytes(&in, 8); /* the total */
    add_text(row, name ? hashed_text(decoding, name) : "TOTAL");
    add_text(row, hashed_text(decoding, read_u64(&in)));
    add_integer(row, read_u32(&in));
    add_integer(row, (int64_t)first);
    add_integer(row, last == UINT32_MAX - 1 ? UINT32_MAX : (int64_t)last); /* never released */
    add_real(row, (double)bytes / BYTES_PER_KB, 6);
}

const struct kind MODEL_NAMES = {{"additional.graph_id_map"},
                                 ON_HOST,
                                 "some models have no name",
                                 MARKED_RECORDS(ADDITIONAL_BYTES, is_report),
                                 .read_record = read_name};
const struct kind FUSIONS = {{"additional.fusion_op_info"},
                             ON_HOST,
                             "rows of fusion_op are missing",
                             MARKED_RECORDS(ADDITIONAL_BYTES, is_report),
                             read_fusion,
                             .csvs = "fusion_op"};
const struct kind STATIC_MEMORY = {{"additional.static_op_mem"},
                                   ON_HOST,
                                   "rows of static_op_mem are missing",
                                   MARKED_RECORDS(ADDITIONAL_BYTES, is_report),
                                   read_static_memory,
                                   .csvs = "static_op_mem"};
