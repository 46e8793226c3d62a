/* ccu_group_info and ccu_wait_signal_info: the loops and the waits in a CCU's program. */
#include "read/decode/kinds.h"

static void read_instruction(struct decoding *decoding, struct cursor in)
{
    struct ccu_instruction instruction = {
        .id.context = NO_CONTEXT,
        .is_wait = same_text(decoding->reader.stream->stem, CCU_INSTRUCTIONS.stems[1])};
    read_report_head(&in);
    skip_bytes(&in, 34); /* version (8), itemId, groupName, rankId, rankSize, workFlowMode (2) */
    instruction.id.stream = read_u16(&in);
    instruction.id.task = read_u32(&in);
    instruction.die = (uint8_t)read_u16(&in);
    instruction.place = read_u16(&in);
    skip_bytes(&in, 1); /* missionId */
    if (instruction.is_wait) {
        skip_bytes(&in, 7); /* padding (3), ckeId */
        instruction.mask = read_u32(&in);
    } else {
        instruction.reduction = read_u8(&in);
        instruction.input_type = read_u8(&in);
        instruction.output_type = read_u8(&in);
        instruction.bytes = read_u64(&in);
    }
    struct cursor peers = in;
    skip_bytes(&peers, CCU_PEERS * sizeof(uint16_t));
    for (size_t i = 0; i < CCU_PEERS; i++) {
        uint16_t channel = read_u16(&in);
        if (read_u32(&peers) != UINT32_MAX && channel != UINT16_MAX)
            instruction.channels[instruction.channel_count++] = channel;
    }
    array_push(&decoding->records->ccu_instructions, instruction);
}

const struct kind CCU_INSTRUCTIONS = {
    .stems = {"additional.ccu_group_info", "additional.ccu_wait_signal_info"},
    .sides = ON_HOST,
    .loss = "some loops and waits of the CCU have no size and no channels",
    .format = MARKED_RECORDS(ADDITIONAL_BYTES, is_report),
    .read_record = read_instruction};
