/* What the communication library reports: hccl_op_info, hccl_info and mc2_comm_info. */
#include "read/decode/communication.h"
#include "read/decode/host/notes.h"
#include "read/decode/kinds.h"

static void read_collective(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct request request = read_request(decoding, &in);
    add_note(decoding, &decoding->records->requests, &head, 0, &request, sizeof request);
}

static void read_task(struct decoding *decoding, struct cursor in)
{
    keep_first_bytes(&in, ADDITIONAL_BYTES);
    struct report_head head = read_report_head(&in);
    struct movement movement = read_movement_head(decoding, &in);
    skip_bytes(&in, 4); /* workFlowMode */
    uint32_t plane = read_u32(&in), context = read_u32(&in);
    movement.plane = plane > UINT16_MAX ? NO_PLANE : (int32_t)plane;
    movement.notify = read_u64(&in);
    skip_bytes(&in, 8); /* stage, role */
    movement.estimated_us = read_f64(&in);
    skip_bytes(&in, 16); /* srcAddr, dstAddr */
    movement.bytes = read_u64(&in);
    skip_bytes(&in, 4); /* opType */
    movement.data_type = comm_code(read_u32(&in));
    movement.link = comm_code(read_u32(&in));
    movement.transport = comm_code(read_u32(&in));
    movement.rdma = comm_code(read_u32(&in));
    add_note(decoding, &decoding->records->movements, &head, MIN(context, NO_CONTEXT), &movement,
             sizeof movement);
}

static void read_group(struct decoding *decoding, struct cursor in)
{
    struct aicpu_group group;
    read_report_head(&in);
    group.group = name_group(decoding, read_u64(&in), &group.group_hash);
    skip_bytes(&in, 12); /* rankSize, rankId, usrRankId */
    group.driver_stream = read_u32(&in);
    group.stream_count = read_u32(&in);
    for (size_t i = 0; i < COUNT_OF(group.streams); i++)
        group.streams[i] = read_u32(&in);
    if (group.stream_count > COUNT_OF(group.streams))
        skip_damaged(decoding, "a record declares more streams than it can hold");
    else
        array_push(&decoding->records->aicpu_groups, group);
}

const struct kind COMMUNICATION_REQUESTS = {
    COMPACT_REPORTS("compact.hccl_op_info"),
    .loss = "some collectives have no size and no algorithm", .read_record = read_collective,
    .place = place_report, .state_bytes = sizeof(struct group_cache)};
const struct kind COMMUNICATION_TASKS = {
    ADDITIONAL_REPORTS("additional.hccl_info"),
    .loss = "some communication tasks have no size and no link", .read_record = read_task,
    .place = place_report, .state_bytes = sizeof(struct group_cache)};
const struct kind AICPU_GROUPS = {ADDITIONAL_REPORTS("additional.mc2_comm_info"),
                                  .loss = "communication that the AI CPU drives may be missing",
                                  .read_record = read_group,
                                  .state_bytes = sizeof(struct group_cache)};
