/* trace_view.json and msprof_*.json. */
#include <inttypes.h>

#include "base/names.h"
#include "base/number.h"
#include "base/words.h"
#include "read/import/foreign.h"
#include "read/import/formats.h"
#include "read/import/timeline/drawing.h"

static bool is_json(const struct file_head *head)
{
    const char *first = head->bytes.at + strspn(head->bytes.at, " \t\r\n");
    return *first == '[' || *first == '{';
}

static bool is_timeline(const struct file_head *head)
{
    return is_json(head) && strstr(head->bytes.at, "\"ph\"") &&
           any_word(contains, head->bytes.at, "\"Ascend Hardware\"", "\"CANN\"", "\"AI Core Freq\"",
                    "\"Overlap Analysis\"", "\"connection_id\"", "\"Task Type\"",
                    "\"HostToDevice\"", "\"async_npu\"", "\"MindSpore\"", "\"Python id\"",
                    "\"Fwd thread id\"") &&
           !foreign_kind(head->bytes);
}

static bool is_trace_view(const struct file_head *head)
{
    return is_timeline(head) && (any_word(contains, head->bytes.at, "\"cpu_op\"",
                                          "\"python_function\"", "\"Python\"", "\"MindSpore\"") ||
                                 starts_with(basename(head->path), "trace_view"));
}

/* In 2023 each was device_N/timeline/msprof_N_MODEL_ITERATION.json. */
static int64_t device_of_file(const char *path)
{
    const char *name = basename(path);
    const char *at = starts_with(name, "msprof_") ? name + strlen("msprof_") : "";
    uint64_t device;
    return scan_unsigned(&at, &device) && device <= UINT16_MAX && *at == '_' ? (int64_t)device
                                                                             : ANY_DEVICE;
}

static void finish_timeline(struct builder *builder)
{
    struct drawing *drawing = builder->pending;
    settle_processes(drawing);
    settle_host(drawing);
    if (lacks(builder, PART_TASKS)) {
        settle_tasks(drawing);
        settle_communication(drawing);
        settle_marks_and_steps(drawing);
        settle_samples(drawing);
    }
    for (enum arrow_kind kind = 0; kind < ARROW_KINDS; kind++) {
        array_release(&drawing->tails[kind]);
        array_release(&drawing->heads[kind]);
    }
    array_release(&drawing->slices);
    array_release(&drawing->samples);
    array_release(&drawing->connections);
    map_release(&drawing->call_of_connection);
    builder->pending = NULL;
}

static const char *read_slice(struct builder *builder, const char *path)
{
    const char *seems;
    if (format_by_content(path, NULL, &seems) == NO_INDEX && seems && starts_with(seems, "seems"))
        return seems;
    struct drawing *drawing = builder->pending;
    if (!drawing)
        builder->pending = drawing = memory_zeroed(1, sizeof *drawing);
    drawing->builder = builder;
    drawing->device_of_file = device_of_file(path);
    drawing->last_thread = NO_INDEX;
    struct stream_result result = stream_timeline_events(path, gather_event, drawing);
    if (builder->records && lacks(builder, PART_TASKS))
        array_push(&builder->profile->provenance.timelines, path);
    if (builder->skipped)
        diagnose_format(&builder->profile->diagnostics, SEVERITY_WARNING, builder->file,
                        "has %s without a phase, a time or a duration that can be read, which "
                        "are left out",
                        counted((double)builder->skipped, "event"));
    builder->is_incomplete |= result.problem || drawing->limit || builder->skipped;
    if (drawing->limit)
        return format_text("%s; the rest is left out", drawing->limit);
    if (result.problem && builder->records)
        return format_text("%s at byte %" PRIu64 "; the %s before that are read, and the rest is "
                           "missing",
                           result.problem, result.problem_offset,
                           counted((double)builder->records, "event"));
    return result.problem ? result.problem : builder->records ? NULL : "holds no events";
}

static const char *read_timeline(struct builder *builder, const char *path)
{
    const char *problem = read_slice(builder, path);
    if (builder->is_last_slice && builder->pending)
        finish_timeline(builder);
    return problem;
}

const struct exported_format TRACE_VIEW_FORMAT = {.name = "trace_view",
                                                  .patterns =
                                                      "trace_view.json trace_view_slice_*.json",
                                                  .parts = PART_TASKS | PART_OPERATORS,
                                                  .recognizes = is_trace_view,
                                                  .read = read_timeline};

const struct exported_format TIMELINE_FORMAT = {
    .name = "timeline",
    .patterns = "msprof.json msprof_[0-9]*.json msprof_slice_*.json",
    .parts = PART_TASKS,
    .recognizes = is_timeline,
    .read = read_timeline};
