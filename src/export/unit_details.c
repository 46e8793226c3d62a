#include "export/unit_details.h"

#include "base/number.h"
#include "io/escape.h"

static struct buffer *begin_detail(struct detail_writer to, const char *key)
{
    put_json_string(to.out, key);
    put_char(to.out, to.of_database ? ',' : ':');
    return to.out;
}

static void put_count(struct detail_writer to, const char *key, uint64_t value)
{
    put_unsigned(begin_detail(to, key), value);
    put_char(to.out, ',');
}

static void put_amount(struct detail_writer to, const char *key, double value)
{
    put_real(begin_detail(to, key), value, 6);
    put_char(to.out, ',');
}

static void put_word(struct detail_writer to, const char *key, const char *text)
{
    put_json_string(begin_detail(to, key), text);
    put_char(to.out, ',');
}

static double bytes_per_second(uint64_t bytes, struct interval span)
{
    return ratio((double)bytes * NS_PER_SECOND, (double)span_length(span));
}

const char *mission_name(const struct ccu_mission *mission)
{
    return is_wait(mission) ? "Wait" : "LoopGroup";
}

static void put_loop(struct detail_writer to, const struct ccu_instruction *loop,
                     struct interval span)
{
    static const struct term REDUCTIONS[] = {{0, "SUM"}, {1, "PROD"}, {2, "MAX"}, {3, "MIN"}, {0}};
    put_count(to, "Data Size", loop->bytes);
    if (span_length(span))
        put_amount(to, to.of_database ? "Bandwidth (B/s)" : "Bandwidth (MB/s)",
                   bytes_per_second(loop->bytes, span) / (to.of_database ? 1 : BYTES_PER_MIB));
    if (loop->reduction == NO_REDUCTION)
        return;
    put_word(to, "Reduce Op Type", term_or_number(REDUCTIONS, loop->reduction));
    put_word(to, "Input Data Type", term_or_number(COMM_DATA_TYPES, loop->input_type));
    put_word(to, "Output Data Type", term_or_number(COMM_DATA_TYPES, loop->output_type));
}

void put_mission_details(struct detail_writer to, const struct profile *profile,
                         const struct ccu_mission *mission)
{
    put_count(to, "Physic Stream Id", mission->id.stream);
    put_count(to, "Task Id", mission->id.task);
    if (is_wait(mission)) {
        put_count(to, "Notify Instruction ID", mission->wait_place);
        put_count(to, "Notify Rank ID", last_peer(mission));
    } else {
        put_count(to, "Instruction ID", mission->loop_place);
    }
    if (mission->instruction == NO_INDEX)
        return;
    const struct ccu_instruction *instruction = &profile->ccu_instructions.at[mission->instruction];
    put_count(to, "Die Id", instruction->die);
    if (is_wait(mission))
        put_count(to, "Mask", instruction->mask);
    else
        put_loop(to, instruction, mission_span(mission));
    if (mission->slowest_delay) {
        put_count(to, "Maximum Delay Channel", mission->slowest_channel);
        put_count(to, "Maximum Channel Delay", mission->slowest_delay);
    }
}

static void put_transfer(struct detail_writer to, const struct profile *profile,
                         const struct dpu_task *task)
{
    static const struct term REDUCTIONS[] = {
        {0, "SUM"}, {1, "MUL"}, {2, "MAX"}, {3, "MIN"}, {NO_REDUCTION, "RESERVED"}, {0}};
    const struct movement *movement = &task->movement;
    put_word(to, "OP Type", term_or_number(REDUCTIONS, task->reduction));
    put_count(to, "AI CPU Device Id", task->npu);
    put_count(to, "AI CPU Task Id", task->aicpu_task);
    put_char(begin_detail(to, "Group Name"), '"');
    put_json_content(to.out, profile_text(profile, movement->group));
    put_format(to.out, "(%s)\",", profile_text(profile, movement->group_hash));
    put_count(to, "Plane Id", (uint64_t)movement->plane);
    put_char(begin_detail(to, "Notify Id"), '"');
    put_unsigned(to.out, movement->notify);
    put_text(to.out, "\",");
    put_amount(to, "Duration Estimated(us)", movement->estimated_us);
    put_count(to, "Rank Size", movement->ranks);
    put_count(to, "Src Rank", movement->local_rank);
    put_count(to, "Dst Rank", movement->remote_rank);
    put_word(to, "Transport Type", term_or_number(COMM_TRANSPORTS, movement->transport));
    put_count(to, "Size(Byte)", movement->bytes);
    put_amount(to, to.of_database ? "Bandwidth(B/s)" : "Bandwidth(GB/s)",
               bytes_per_second(movement->bytes > INT64_MAX ? 0 : movement->bytes, task->span) /
                   (to.of_database ? 1 : 1e9));
    put_word(to, "Data Type", term_or_number(COMM_DATA_TYPES, movement->data_type));
    put_word(to, "Link Type", term_or_number(COMM_LINKS, movement->link));
    put_word(to, "Rdma Type", term_or_number(COMM_RDMA_TYPES, movement->rdma));
}

void put_dpu_details(struct detail_writer to, const struct profile *profile,
                     const struct dpu_task *task)
{
    put_count(to, "Thread Id", task->thread);
    put_count(to, "Physic Stream Id", task->id.stream);
    put_count(to, "Task Id", task->id.task);
    if (task->is_transfer)
        put_transfer(to, profile, task);
    else
        put_word(to, "Task Type", profile_text(profile, task->type));
}
