/* dpu_track and dpu_hccl_info: what a DPU ran, reported as it ended, by the host's counter. */
#include "read/decode/communication.h"
#include "read/decode/kinds.h"

static void keep_task(struct decoding *decoding, dpu_task_list *tasks, struct dpu_task task,
                      uint64_t start, const struct report_head *head)
{
    task.thread = head->thread;
    task.id.context = NO_CONTEXT;
    if (start > head->tick)
        skip_damaged(decoding, "a task ends before it starts");
    else if (host_instant(decoding, start, &task.span.start) &&
             host_instant(decoding, head->tick, &task.span.end) &&
             !skip_if_early(decoding, task.span.end))
        array_push(tasks, task);
}

static void read_task(struct decoding *decoding, struct cursor in)
{
    enum { TYPE_AI_CPU = 1 };
    struct report_head head = read_report_head(&in);
    struct dpu_task task = {.dpu = read_u16(&in) % FIRST_DPU};
    task.id.stream = read_u16(&in);
    task.id.task = read_u32(&in);
    uint32_t type = read_u32(&in);
    skip_bytes(&in, 4); /* res */
    task.type = type == TYPE_AI_CPU ? term_text(decoding->texts, NODE_TASK_TYPES, NODE_AI_CPU)
                                    : type_name(decoding, LEVEL_RUNTIME, type);
    keep_task(decoding, &decoding->records->dpu_tasks, task, read_u64(&in), &head);
}

static void read_transfer(struct decoding *decoding, struct cursor in)
{
    struct report_head head = read_report_head(&in);
    struct dpu_task task = {.movement = read_movement_head(decoding, &in), .is_transfer = true};
    struct movement *movement = &task.movement;
    task.name = movement->name;
    skip_bytes(&in, 4); /* stage */
    movement->notify = read_u64(&in);
    uint64_t start = read_u64(&in);
    movement->estimated_us = read_f64(&in);
    skip_bytes(&in, 16); /* srcAddr, dstAddr */
    movement->bytes = read_u64(&in);
    task.id.task = read_u32(&in);
    task.aicpu_task = read_u32(&in);
    task.id.stream = read_u16(&in);
    movement->plane = read_u16(&in);
    task.npu = read_u16(&in);
    task.dpu = read_u16(&in) % FIRST_DPU;
    task.reduction = read_u8(&in);
    movement->data_type = read_u8(&in);
    movement->link = read_u8(&in);
    movement->transport = read_u8(&in);
    movement->rdma = read_u8(&in);
    keep_task(decoding, &decoding->records->dpu_transfers, task, start, &head);
}

const struct kind DPU_TASKS = {COMPACT_REPORTS("compact.dpu_track"),
                               .loss = "tasks of a DPU are missing", .read_record = read_task};
const struct kind DPU_TRANSFERS = {
    ADDITIONAL_REPORTS("additional.dpu_hccl_info"), .loss = "transfers of a DPU are missing",
    .read_record = read_transfer, .state_bytes = sizeof(struct group_cache)};
