#include "query/schema.h"

#include <ctype.h>
#include <strings.h>

// clang-format off
#define TYPE_OF(member) _Generic(((struct facts *)0)->member, \
    int64_t: FIELD_INTEGER, double: FIELD_REAL, const char *: FIELD_TEXT)
#define NEEDING(flags, title, member, text) \
    {.name = (title), .meaning = (text), .type = TYPE_OF(member), \
     .offset = offsetof(struct facts, member), .needs = (flags)}
#define FIELD(title, member, text) NEEDING(0, title, member, text)
#define FIGURE(title, kind, text) {.name = (title), .meaning = (text), .type = (kind), .figure = (title)}
#define START(text) {.name = "start_ns", .meaning = (text), .type = FIELD_INTEGER, .figure = "start_us"}

#define ID FIELD("id", id, "Unique in the table")
#define OF_CAPTURE \
    FIELD("capture", capture, "The capture's number"), \
    FIELD("rank", rank, "Its rank in the job")
#define OF_DEVICE OF_CAPTURE, FIELD("device", device, "The NPU")
#define IN_STEP(text) FIELD("step", step, text), FIELD("step_id", step_id, "Joins steps")
#define TIMES(flags) \
    NEEDING(flags, "start_ns", start_ns, "Start"), \
    NEEDING(flags, "end_ns", end_ns, "End"), \
    FIELD("duration_us", duration_us, "Duration")
#define ORIGIN \
    NEEDING(HAS_CALLS, "call_id", call_id, "Joins calls: the one that launched it"), \
    NEEDING(HAS_OPERATORS, "operator_id", operator_id, "Joins operators: the one that asked for it")
#define SHARES \
    FIGURE("computing_us", FIELD_REAL, "While a kernel computed"), \
    FIGURE("communication_us", FIELD_REAL, "Communication that computing did not hide"), \
    FIGURE("free_us", FIELD_REAL, "While the device was idle"), \
    FIGURE("overlapped_us", FIELD_REAL, "Communication that computing hid"), \
    FIGURE("waiting_us", FIELD_REAL, "Communication spent waiting for other ranks"), \
    FIGURE("kernels", FIELD_INTEGER, "How many ran"), \
    FIGURE("kernel_us", FIELD_REAL, "The sum of their durations")
#define FIELDS(list) .fields = (list), .field_count = COUNT_OF(list)
// clang-format on

static const struct sql_field CAPTURES[] = {
    OF_DEVICE,
    FIGURE("path", FIELD_TEXT, "Where it was found"),
    FIGURE("source", FIELD_TEXT, "raw, or the kind of exported file"),
    FIGURE("status", FIELD_TEXT, "complete, or partial if it is damaged"),
    FIGURE("host", FIELD_TEXT, "The machine"),
    FIGURE("chip", FIELD_TEXT, "The product"),
    START("When profiling began"),
    FIGURE("duration_us", FIELD_REAL, "From the first work to the last"),
    SHARES,
    FIGURE("collectives", FIELD_INTEGER, "How many ran"),
    FIGURE("step_count", FIELD_INTEGER, "How many steps it has"),
    FIGURE("step_us", FIELD_REAL, "The mean step"),
    FIGURE("step_source", FIELD_TEXT, "What its steps were made from"),
    FIGURE("host_late_us", FIELD_REAL, "Idle time before the host launched"),
    FIGURE("clock_offset_us", FIELD_REAL, "Estimate to add to device times, for the host's"),
};

static const struct sql_field KERNELS[] = {
    FIELD("id", id, "The same as in tasks"),
    OF_DEVICE,
    IN_STEP("The step that launched it"),
    FIELD("name", name, "The kernel"),
    FIELD("type", type, "The operator type, such as MatMul"),
    FIELD("type_from", type_from, "record, or name if the type is an estimate"),
    FIELD("core", core, "AI_CORE, AI_VECTOR_CORE, MIX_AIC, AI_CPU, ..."),
    FIELD("stream", stream, "The device's queue"),
    TIMES(HAS_START_TIMES),
    NEEDING(HAS_SHAPES, "input_shapes", inputs[TENSOR_SHAPE], "As in 4096,2048;2048"),
    NEEDING(HAS_SHAPES, "input_types", inputs[TENSOR_TYPE], "As in FLOAT;INT32"),
    NEEDING(HAS_SHAPES, "input_formats", inputs[TENSOR_FORMAT], "As in ND;ND"),
    NEEDING(HAS_SHAPES, "output_shapes", outputs[TENSOR_SHAPE], "Like the inputs'"),
    NEEDING(HAS_SHAPES, "output_types", outputs[TENSOR_TYPE], "Like the inputs'"),
    NEEDING(HAS_SHAPES, "output_formats", outputs[TENSOR_FORMAT], "Like the inputs'"),
    FIELD("blocks", blocks, "The parts that its work was split into"),
    ORIGIN,
};

static const struct sql_field TASKS[] = {
    ID,
    OF_DEVICE,
    IN_STEP("The step that launched it"),
    FIELD("name", name, "The kernel, or else the type"),
    FIELD("type", type, "AI_CORE, MEMCPY_ASYNC, NOTIFY_WAIT, ..."),
    FIELD("stream", stream, "The device's queue"),
    FIELD("task", task, "Its number in the stream, which wraps"),
    TIMES(HAS_START_TIMES),
    FIELD("size_bytes", size_bytes, "What it copied or sent"),
    ORIGIN,
    FIELD("collective_id", collective_id, "Joins collectives: the one it is part of"),
};

static const struct sql_field CALLS[] = {
    ID,
    OF_CAPTURE,
    FIELD("name", name, "The function"),
    FIELD("level", kind, "acl, model, node, communication or runtime"),
    FIELD("thread", thread, "The host's thread"),
    TIMES(0),
    NEEDING(HAS_OPERATORS, "operator_id", operator_id, "Joins operators, if it launched work"),
};

static const struct sql_field OPERATORS[] = {
    ID,
    OF_CAPTURE,
    FIELD("step", step, "The framework's step in which it began"),
    FIELD("name", name, "Such as aten::mm"),
    FIELD("thread", thread, "The host's thread"),
    TIMES(0),
    FIELD("input_shapes", inputs[TENSOR_SHAPE], "With record_shapes"),
    FIELD("input_types", inputs[TENSOR_TYPE], "With record_shapes"),
    NEEDING(HAS_STACKS, "module", module, "The innermost module around it"),
    NEEDING(HAS_STACKS, "line", line, "The program's line that called it"),
    FIELD("parent_id", parent_id, "Joins operators: the one around it"),
};

static const struct sql_field COLLECTIVES[] = {
    ID,
    OF_DEVICE,
    IN_STEP("The step that launched it"),
    FIELD("name", name, "The same on each rank of its group"),
    FIELD("type", type, "Such as hcom_allReduce_"),
    FIELD("group_id", group, "Its group's name, or the hash of that"),
    FIELD("ranks", ranks, "The size of its group"),
    FIELD("algorithm", algorithm, "Such as MESH-RING"),
    FIELD("elements", elements, "The count that it was called with"),
    FIELD("data_type", kind, "Of the elements"),
    TIMES(HAS_START_TIMES),
    NEEDING(HAS_COMMUNICATION_DETAIL, "waiting_us", delay_us, "Spent waiting for other ranks"),
    FIELD("is_fused", is_fused, "1 if it is half of an MC2 kernel"),
    ORIGIN,
};

static const struct sql_field STEPS[] = {
    ID,
    OF_DEVICE,
    FIGURE("step", FIELD_INTEGER, "Its number"),
    FIELD("source", kind, "What it was made from, such as inferred"),
    START("Start"),
    FIGURE("duration_us", FIELD_REAL, "The next three together"),
    SHARES,
};

static const struct sql_field GAPS[] = {
    OF_DEVICE,
    IN_STEP("That of the task that ended it"),
    TIMES(0),
    FIELD("cause", kind, "host launched late, or device was waiting"),
    NEEDING(HAS_LAUNCH_TIMES, "host_delay_us", delay_us, "How much passed before the launch"),
    FIELD("next_task", name, "The name of the task that ended it"),
    FIELD("next_task_id", task_id, "Joins tasks, or kernels"),
};

static const struct sql_field MARKS[] = {
    OF_CAPTURE,
    FIELD("device", device, "The NPU; NULL on the host"),
    FIELD("name", name, "The message"),
    FIELD("domain", kind, "Of mstx"),
    FIELD("thread", thread, "The host's thread"),
    FIELD("stream", stream, "The device's queue"),
    TIMES(0),
};

static const struct sql_field COUNTERS[] = {
    OF_CAPTURE,
    FIELD("device", device, "The NPU; NULL on the host"),
    FIELD("kind", kind, "hbm, llc, npu_memory, host_cpu, ai_core, ..."),
    FIELD("channel", group, "The stack, port, core or process"),
    FIELD("name", name, "The quantity, such as bandwidth"),
    FIELD("time_ns", start_ns, "When; NULL if it sums up the capture"),
    FIELD("value", value, "In the next column's unit"),
    FIELD("unit", unit, "B, B/s, %, MHz, ..."),
};

static const struct sql_field MEMORY[] = {
    OF_DEVICE,
    FIELD("pool", kind, "The allocator, such as PyTorch"),
    FIELD("action", type, "allocate, free, or return (to the pool)"),
    FIELD("owner", name, "The operator that allocated it"),
    FIELD("time_ns", start_ns, "When"),
    FIELD("freed_ns", end_ns, "When this allocation was freed"),
    FIELD("size_bytes", size_bytes, "Of the block"),
    FIELD("allocated_bytes", allocated_bytes, "In use in the pool afterwards"),
    FIELD("reserved_bytes", reserved_bytes, "Held by the pool afterwards"),
};

const struct relation SCHEMA[RELATIONS] = {
    [TABLE_CAPTURES] = {.name = "captures",
                        .meaning = "each device of each capture, with its summary",
                        FIELDS(CAPTURES),
                        .otherwise = "nothing was read"},
    [TABLE_KERNELS] = {.name = "kernels",
                       .meaning = "each run of a kernel, followed by its metrics",
                       FIELDS(KERNELS),
                       .otherwise = "no kernel was recorded"},
    [TABLE_TASKS] = {.name = "tasks",
                     .meaning = "all that a device ran: kernels, copies, waits",
                     FIELDS(TASKS),
                     .otherwise = "no task was recorded"},
    [TABLE_CALLS] = {.name = "calls",
                     .meaning = "calls of CANN on the host, which nest",
                     FIELDS(CALLS),
                     .needs = HAS_CALLS,
                     .otherwise = "no call was recorded"},
    [TABLE_OPERATORS] = {.name = "operators",
                         .meaning = "the framework's operators, which nest",
                         FIELDS(OPERATORS),
                         .needs = HAS_OPERATORS,
                         .otherwise = "no operator was recorded"},
    [TABLE_COLLECTIVES] = {.name = "collectives",
                           .meaning = "each run of a communication operator",
                           FIELDS(COLLECTIVES),
                           .otherwise = "no collective was recorded"},
    [TABLE_STEPS] = {.name = "steps",
                     .meaning = "each step on each device",
                     FIELDS(STEPS),
                     .needs = HAS_STEPS,
                     .otherwise = "no step was recorded"},
    [TABLE_GAPS] = {.name = "gaps",
                    .meaning = "each time that a device was idle between work",
                    FIELDS(GAPS),
                    .needs = HAS_START_TIMES,
                    .otherwise = "no idle time between work was recorded"},
    [TABLE_MARKS] = {.name = "marks",
                     .meaning = "mstx and msproftx marks, on the host and on devices",
                     FIELDS(MARKS),
                     .needs = HAS_MARKS,
                     .otherwise = "no mark was recorded"},
    [TABLE_COUNTERS] = {.name = "counters",
                        .meaning = "each sampled value",
                        FIELDS(COUNTERS),
                        .otherwise = "no samples (use a raw capture, profiled with a switch such "
                                     "as msprof --sys-hardware-mem=on)"},
    [TABLE_MEMORY] = {.name = "memory",
                      .meaning = "each event of an allocator",
                      FIELDS(MEMORY),
                      .needs = HAS_MEMORY,
                      .otherwise = "no memory event was recorded"},
};

const char *metric_field_name(const struct metric_plan *plan, const struct metric_column *column)
{
    const struct metric *metric = column->metric;
    if (plan->separate_cores && metric->cores && !(metric->cores & 1U << column->core))
        return NULL;
    char *name = format_text("%s_%s%s", column->core == CORE_CUBE ? "aic" : "aiv", metric->name,
                             UNIT_SUFFIXES[metric->unit]);
    for (char *at = name; *at; at++) /* a file may call a metric anything */
        *at = (char)((unsigned char)*at < 0x80 && isalnum(*at) ? tolower(*at) : '_');
    return name;
}

bool may_name_metric(const char *name)
{
    return !strncasecmp(name, "aic_", 4) || !strncasecmp(name, "aiv_", 4);
}

const char *field_type_name(enum field_type type)
{
    static const char *const NAMES[] = {"integer", "real", "text"};
    return NAMES[type];
}
