/* memory_usage: each block that the framework's allocator gives out or takes back. */
#include "base/sort.h"
#include "read/decode/framework/files.h"

enum torch_layout { WITH_POOL, WITH_ALLOCATOR, WITH_ACTION, SIZES_ONLY };

static const struct tlv_layout TORCH_LAYOUTS[] = {
    {77, NO_FIELD}, {76, NO_FIELD}, {75, NO_FIELD}, {58, NO_FIELD}, {SIZE_MAX, NO_FIELD}};
static const struct tlv_layout MINDSPORE_LAYOUTS[] = {{100, NO_FIELD}, {SIZE_MAX, NO_FIELD}};

/* Up to 2.0.1, torch lent the NPU the device type of XLA. */
enum { DEVICE_XLA = 9, DEVICE_NPU = 20, OWNER_FIELD = 13 };

static void read_torch_event(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct cursor in = record->fixed;
    struct memory_event event = {.address = read_u64(&in),
                                 .active = NOT_RECORDED,
                                 .stream = NOT_RECORDED,
                                 .owner = TEXT_EMPTY};
    uint64_t tick = read_u64(&in);
    event.size = (int64_t)read_u64(&in);
    event.allocated = (int64_t)read_u64(&in);
    event.reserved = (int64_t)read_u64(&in);
    if (record->layout != SIZES_ONLY) {
        event.active = (int64_t)read_u64(&in);
        event.stream = (int64_t)read_u64(&in);
    }
    unsigned device_type = read_u8(&in);
    bool is_npu = device_type == DEVICE_NPU || device_type == DEVICE_XLA;
    event.device = read_u8(&in);
    if (record->layout == WITH_POOL && read_u8(&in) == 1)
        event.pool = POOL_WORKSPACE;
    event.action = record->layout != SIZES_ONLY ? read_u8(&in) : event.size < 0;
    event.external = record->layout <= WITH_ALLOCATOR && read_u8(&in);
    event.thread = (uint32_t)read_u64(&in);
    if (event.action >= MEMORY_ACTIONS)
        tlv_skip(&decoding->reader, "a record is of no known kind");
    else if (is_npu && framework_instant(decoding, tick, &event.time))
        array_push(&decoding->framework->memory, event);
}

static struct label describe_owner(struct framework_decoding *decoding,
                                   const struct tlv_record *record,
                                   const struct bytes fields[TLV_FIELD_IDS])
{
    (void)record;
    return label_named(field_text(decoding, fields[OWNER_FIELD], TEXT_EMPTY));
}

static void read_mindspore_event(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct cursor in = record->fixed;
    struct memory_event event = {.device = read_u32(&in)};
    event.thread = (uint32_t)read_u64(&in);
    skip_bytes(&in, 8); /* pid */
    uint64_t tick = read_u64(&in);
    event.address = read_u64(&in);
    event.size = (int64_t)read_u64(&in);
    event.action = event.size == -1 ? MEMORY_FREE : MEMORY_ALLOCATE;
    event.allocated = event.active = (int64_t)read_u64(&in);
    skip_bytes(&in, 8); /* peak */
    event.reserved = (int64_t)read_u64(&in);
    skip_bytes(&in, 16); /* used_by_event, eager_free */
    event.stream = (int64_t)read_u64(&in);
    if (!framework_instant(decoding, tick, &event.time))
        return;
    uint32_t label = find_label(decoding, record, record->fields, describe_owner);
    event.owner = decoding->framework->labels.at[label].name;
    array_push(&decoding->framework->memory, event);
}

DEFINE_ORDER(event_before, struct memory_event, a->time < b->time)

static void finish(struct framework_decoding *decoding)
{
    array_sort(&decoding->framework->memory, event_before);
}

#define LOSS "some allocations or releases are missing"

const struct framework_file TORCH_MEMORY = {
    {"torch.memory_usage"}, LOSS, TORCH_LAYOUTS, .read_record = read_torch_event, .finish = finish};
const struct framework_file MINDSPORE_MEMORY = {{"mindspore.memory_usage"},
                                                LOSS,
                                                MINDSPORE_LAYOUTS,
                                                .read_record = read_mindspore_event,
                                                .finish = finish};
