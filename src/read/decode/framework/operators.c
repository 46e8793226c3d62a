/* op_range: one record for each run of an operator, in every layout that the frameworks wrote. */
#include "base/number.h"
#include "read/decode/framework/files.h"

enum layout { TORCH_58, TORCH_58_OLDER, BOTH_57, MINDSPORE_73, MINDSPORE_74, MINDSPORE_54 };

static const struct tlv_layout LAYOUTS[] = {
    [TORCH_58] = {58, 2},     [TORCH_58_OLDER] = {58, 3}, [BOTH_57] = {57, 3},
    [MINDSPORE_73] = {73, 3}, [MINDSPORE_74] = {74, 3},   [MINDSPORE_54] = {54, 13},
    {SIZE_MAX, NO_FIELD}};

/* The ids of the fields. No layout has a field 0. */
static const struct field_ids {
    uint8_t name, types, shapes, stack, modules, flops, custom_info;
} FIELD_IDS[] = {
    [TORCH_58] = {.name = 2, .types = 3, .shapes = 4, .stack = 8, .modules = 9, .flops = 10},
    [TORCH_58_OLDER] = {.name = 3, .types = 4, .shapes = 5, .stack = 8, .modules = 9, .flops = 10},
    [BOTH_57] = {.name = 3, .types = 4, .shapes = 5, .stack = 6, .modules = 7, .flops = 8},
    [MINDSPORE_73] = {.name = 3, .types = 4, .shapes = 5, .stack = 6, .modules = 7, .flops = 8},
    [MINDSPORE_74] = {.name = 3,
                      .types = 4,
                      .shapes = 5,
                      .stack = 6,
                      .modules = 7,
                      .flops = 8,
                      .custom_info = 9},
    [MINDSPORE_54] = {.custom_info = 17},
};

/* In the 54-byte layout, the last bytes of the fixed part belong to the name. */
enum { PACKED_NAME_BYTES = 10, MINDSPORE_PID = 1 };

/* The outputs show a list with an item on each line. */
static text_id list_text(struct framework_decoding *decoding, struct bytes field, char separator)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < field.size; i++) {
        if (field.at[i] == separator)
            put_text(&lines, separator == ';' ? ";\r\n" : "\r\n");
        else
            put_char(&lines, field.at[i]);
    }
    text_id text = field_text(decoding, (struct bytes){lines.at, lines.size}, TEXT_EMPTY);
    buffer_release(&lines);
    return text;
}

static struct packed_name read_packed_name(struct cursor in)
{
    struct packed_name name;
    skip_bytes(&in, in.left - PACKED_NAME_BYTES); /* from tid to pid */
    name.module = read_u16(&in);
    name.event = read_u16(&in);
    name.stage = read_u16(&in);
    skip_bytes(&in, 1); /* level */
    name.is_graph_data = read_u8(&in);
    name.is_stage = read_u8(&in);
    name.is_stack = read_u8(&in);
    return name;
}

static struct label describe(struct framework_decoding *decoding, const struct tlv_record *record,
                             const struct bytes fields[TLV_FIELD_IDS])
{
    static const char STEP[] = "ProfilerStep#";
    const struct field_ids *ids = &FIELD_IDS[record->layout];
    char separator = record->layout == MINDSPORE_74 ? '|' : ';';
    struct label label = {field_text(decoding, fields[ids->name], TEXT_NA),
                          list_text(decoding, fields[ids->shapes], separator),
                          list_text(decoding, fields[ids->types], separator),
                          list_text(decoding, fields[ids->stack], separator),
                          field_text(decoding, fields[ids->modules], TEXT_EMPTY),
                          field_text(decoding, fields[ids->flops], TEXT_EMPTY),
                          .custom_info =
                              field_text(decoding, fields[ids->custom_info], TEXT_EMPTY)};
    if (record->layout == MINDSPORE_54) {
        struct packed_name packed = read_packed_name(record->fixed);
        label.name = mindspore_name(decoding, packed, fields);
        label.is_python = packed.is_stack;
    }
    const char *name = text_of(decoding->texts, label.name), *step = strstr(name, STEP);
    label.launches = strstr(name, "KernelLaunch") || strstr(name, "LaunchTask");
    label.is_step = step && parse_unsigned(step + strlen(STEP), &label.step);
    return label;
}

static void read_range(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    struct framework *framework = decoding->framework;
    struct cursor in = record->fixed;
    struct bytes key = record->fields;
    struct range range = {.pid = MINDSPORE_PID, .link = NO_INDEX};
    uint64_t start, end;
    if (record->layout == MINDSPORE_54) {
        range.thread = (uint32_t)read_u64(&in);
        range.number = read_u64(&in);
        skip_bytes(&in, 8); /* step */
        start = read_u64(&in);
        end = read_u64(&in);
        key = (struct bytes){key.at - PACKED_NAME_BYTES, key.size + PACKED_NAME_BYTES};
    } else {
        start = read_u64(&in);
        end = read_u64(&in);
        range.number = read_u64(&in);
        uint32_t pid = (uint32_t)read_u64(&in);
        range.thread = (uint32_t)read_u64(&in);
        skip_bytes(&in, 8); /* end_thread_id */
        range.forward_thread = (uint32_t)read_u64(&in);
        if (record->layout >= MINDSPORE_73)
            range.number = read_u64(&in);
        else
            range.pid = pid;
    }
    bool is_mindspore = framework->kind == FRAMEWORK_MINDSPORE;
    if (is_mindspore && record->layout < MINDSPORE_73)
        range.number = NO_FLOW;
    if ((is_mindspore && !start) || !framework_span(decoding, start, end, &range.span))
        return;
    range.label = find_label(decoding, record, key, describe);
    /* Such a record only says where an arrow to another thread begins. */
    bool is_source = is_mindspore &&
                     same_text(text_of(decoding->texts, label_of(framework, &range)->name), "flow");
    range_list *list = is_source ? &framework->enqueues : &framework->operators;
    array_push(list, range);
}

static void finish(struct framework_decoding *decoding)
{
    decoding->framework->source = decoding->reader.file;
    sort_ranges(&decoding->framework->operators);
    sort_ranges(&decoding->framework->enqueues);
}

static struct label describe_shapes(struct framework_decoding *decoding,
                                    const struct tlv_record *record,
                                    const struct bytes fields[TLV_FIELD_IDS])
{
    struct label label = label_named(field_text(decoding, fields[0], TEXT_NA));
    label.shapes = field_text(decoding, fields[1], TEXT_EMPTY);
    (void)record;
    return label;
}

static void read_shapes(void *context, const struct tlv_record *record)
{
    struct framework_decoding *decoding = context;
    uint32_t label = find_label(decoding, record, record->fields, describe_shapes);
    array_push(&decoding->framework->shape_labels, label);
}

const struct framework_file OPERATOR_RANGES = {
    .prefixes = {"torch.op_range", "mindspore.op_range", "op_range_"},
    .loss = "some operators are missing or incomplete",
    .layouts = LAYOUTS,
    .read_record = read_range,
    .finish = finish};

static const struct tlv_layout SHAPE_LAYOUTS[] = {{0, 0}, {SIZE_MAX, NO_FIELD}};

const struct framework_file RECORDED_SHAPES = {.prefixes = {"mindspore.record_shapes"},
                                               .loss = "some shapes are missing",
                                               .layouts = SHAPE_LAYOUTS,
                                               .read_record = read_shapes};
