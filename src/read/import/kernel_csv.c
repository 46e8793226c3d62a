/* kernel_details.csv and op_summary.csv: a row for each run of a kernel or a collective. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/names.h"
#include "base/words.h"
#include "read/import/formats.h"

// clang-format off
enum kernel_column {
    DURATION, NAME, START, WAIT, STEP, DEVICE, MODEL, TASK, STREAM, CONTEXT,
    /* These and the name describe the kernel. */
    TYPE, CORE, STATE, HF32, BLOCKS, MIX_BLOCKS,
    INPUTS, OUTPUTS = INPUTS + TENSOR_PARTS, KERNEL_COLUMNS = OUTPUTS + TENSOR_PARTS
};

#define OTHER_HEADINGS \
    "Start Time(us)|Task Start Time(us)|Task Start Time", "Wait Time(us)|Task Wait Time(us)", \
    "Step Id", "Device_id", "Model ID", "Task ID", "Stream ID", "Context ID", "Type|OP Type", \
    "Accelerator Core|Task Type", "OP State", "HF32 Eligible", "Block Dim|Block Num", \
    "Mix Block Dim|Mix Block Num", "Input Shapes", "Input Data Types", "Input Formats", \
    "Output Shapes", "Output Data Types", "Output Formats"
// clang-format on

static const char *const DETAILS_HEADINGS[KERNEL_COLUMNS] = {"Duration(us)|Task Duration(us)",
                                                             "Name", OTHER_HEADINGS};
static const char *const SUMMARY_HEADINGS[KERNEL_COLUMNS] = {"Task Duration(us)|Duration(us)",
                                                             "Op Name", OTHER_HEADINGS};

struct metric_cell {
    uint32_t place, column;
    double scale;
};

/* A kernel or a collective that a timeline has given. */
struct drawn_run {
    instant start;             /* NO_INSTANT once a row has described it */
    uint32_t task, collective; /* one is NO_INDEX */
    uint32_t before;           /* with the same key, or NO_INDEX */
};

struct kernel_sheet {
    bool only_describes; /* the tasks are there already, from a timeline */
    struct map last_of_key;
    ARRAY(struct drawn_run) drawn;
    uint64_t unmatched;
    ARRAY(struct metric_cell) metrics;
    struct buffer key;
    struct interner keys;
    index_array kernels; /* by key */
    uint64_t coarse_starts, rounded_starts, odd_shapes;
};

/* "Aic Mac Time (us)" is aic_mac_time. */
static const char *name_in(const char *heading)
{
    size_t length = strcspn(heading, "(");
    while (length && heading[length - 1] == ' ')
        length--;
    char *copy = format_text("%.*s", (int)length, heading);
    for (char *at = copy; *at; at++)
        *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    return copy;
}

/* NULL if the heading is no metric's. Those that follow from others are left out. */
static const struct metric *metric_under(const char *heading, enum core_kind *core)
{
    const char *name = name_in(heading);
    bool has_prefix = starts_with(name, "aic_") || starts_with(name, "aiv_");
    *core = starts_with(name, "aiv_") ? CORE_VECTOR : CORE_CUBE;
    name += has_prefix ? strlen("aic_") : 0;
    if (same_text(name, "aicore_time") || (has_prefix && same_text(name, "time")))
        return &TOTAL_TIME;
    if (same_text(name, TOTAL_CYCLES.name))
        return &TOTAL_CYCLES;
    bool is_metric = has_prefix || any_word(ends_with, name, "_time", "_ratio", "_rate", "_bw",
                                            "_bw_cube", "_fops", "_cycles", "_datas");
    bool is_time = strcasestr(heading, "(us)");
    if (!is_metric || ends_with(name, "start_time") || ends_with(name, "wait_time") ||
        is_time != ends_with(name, "_time"))
        return NULL;
    struct metric *metric = memory_zeroed(1, sizeof *metric);
    metric->name = name;
    metric->unit = is_time                         ? UNIT_NANOSECONDS
                   : strcasestr(heading, "(GB/s)") ? UNIT_GIGABYTES_PER_SECOND
                   : strcasestr(heading, "(KB)")   ? UNIT_KILOBYTES
                   : ends_with(name, "_ratio") || ends_with(name, "_rate") ? UNIT_RATIO
                                                                           : UNIT_COUNT;
    return metric;
}

static void find_metric_cells(struct kernel_sheet *kernels, struct profile *profile,
                              const name_list *headings)
{
    struct metric_plan *plan = &profile->metrics;
    bool is_first = !plan->columns.count; /* later slices have the first one's */
    array_each (heading, headings) {
        enum core_kind core;
        const struct metric *metric = metric_under(*heading, &core);
        if (!metric)
            continue;
        plan->separate_cores |= starts_with(name_in(*heading), "aic_") || core == CORE_VECTOR;
        if (is_first && find_metric(plan, core, metric->name) < 0)
            add_metric(plan, core, metric, NULL);
        int column = find_metric(plan, core, metric->name);
        if (column >= 0)
            array_push(&kernels->metrics,
                       (struct metric_cell){array_index(headings, heading), (uint32_t)column,
                                            metric->unit == UNIT_NANOSECONDS ? NS_PER_US : 1});
    }
}

/* Files round an instant differently, so it is looked for in the microseconds around it too. */
static uint64_t run_key(uint32_t device, text_id name, instant start)
{
    return hash_mix(pair_key(device, name) + 1, 0x9E3779B97F4A7C15) + (uint64_t)(start / NS_PER_US);
}

static void note_drawn(struct kernel_sheet *kernels, uint32_t device, text_id name,
                       struct drawn_run run)
{
    run.before =
        map_put(&kernels->last_of_key, run_key(device, name, run.start), kernels->drawn.count);
    array_push(&kernels->drawn, run);
}

static void begin_kernels(struct sheet *sheet, const struct csv_record *header)
{
    struct kernel_sheet *kernels = sheet->context;
    struct profile *profile = sheet->builder->profile;
    find_metric_cells(kernels, profile, &header->cells);
    kernels->only_describes = !lacks(sheet->builder, PART_TASKS);
    if (!kernels->only_describes) {
        if (!has_column(sheet, START))
            profile->provenance.no_starts = "it has no column of start times";
        return;
    }
    array_each (device, &profile->devices) {
        uint32_t place = array_index(&profile->devices, device);
        array_each (task, &device->tasks)
            note_drawn(kernels, place, task_name(profile, task),
                       (struct drawn_run){task->start, .task = array_index(&device->tasks, task),
                                          .collective = NO_INDEX});
        array_each (collective, &device->collectives)
            note_drawn(
                kernels, place, collective->name,
                (struct drawn_run){collective->span.start, .task = NO_INDEX,
                                   .collective = array_index(&device->collectives, collective)});
    }
}

static text_id text_in(const struct sheet *sheet, enum kernel_column column)
{
    const char *cell = cell_of(sheet, column);
    return is_blank(cell) ? TEXT_NA : builder_text(sheet->builder, cell);
}

static tensors_id tensors_in(struct sheet *sheet, uint32_t first)
{
    struct profile *profile = sheet->builder->profile;
    const char *parts[TENSOR_PARTS];
    char *shapes = NULL;
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++)
        parts[part] = is_blank(cell_of(sheet, first + part)) ? NULL : cell_of(sheet, first + part);
    if (parts[TENSOR_SHAPE]) { /* they have quotes of their own */
        const char *inside = parts[TENSOR_SHAPE] + strspn(parts[TENSOR_SHAPE], "\"");
        parts[TENSOR_SHAPE] = shapes = format_text("%.*s", (int)strcspn(inside, "\""), inside);
    }
    tensors_id tensors = parse_tensors(&profile->tensors, &profile->texts, parts);
    memory_release(shapes);
    ((struct kernel_sheet *)sheet->context)->odd_shapes += tensors == NO_INDEX;
    return tensors == NO_INDEX ? NO_TENSORS : tensors;
}

static bool runs_on_communication(const struct sheet *sheet)
{
    const char *core = cell_of(sheet, CORE);
    return strcasecmp(core, "HCCL") == 0 || strcasecmp(core, "COMMUNICATION") == 0;
}

/* Rows repeat a few kernels, so each is taken apart once. */
static uint32_t kernel_in(struct sheet *sheet)
{
    struct kernel_sheet *kernels = sheet->context;
    kernels->key.size = 0;
    for (enum kernel_column column = TYPE; column <= KERNEL_COLUMNS; column++) {
        const char *cell = cell_of(sheet, column < KERNEL_COLUMNS ? column : NAME);
        put_bytes(&kernels->key, cell, strlen(cell) + 1);
    }
    uint32_t index = intern(&kernels->keys, kernels->key.at, kernels->key.size);
    if (index < kernels->kernels.count)
        return kernels->kernels.at[index];
    int64_t blocks = whole_in(sheet, BLOCKS), mix_blocks = whole_in(sheet, MIX_BLOCKS);
    struct kernel kernel = {
        .name = text_in(sheet, NAME),
        .op_type = text_in(sheet, TYPE),
        .task_type = text_in(sheet, CORE),
        .state = text_in(sheet, STATE),
        .hf32 = text_in(sheet, HF32),
        .inputs = tensors_in(sheet, INPUTS),
        .outputs = tensors_in(sheet, OUTPUTS),
        .blocks = (uint32_t)MAX(blocks, 0),
        .mix_blocks = (uint32_t)MAX(mix_blocks, 0),
        .flags = runs_on_communication(sheet) ? KERNEL_IS_COLLECTIVE | KERNEL_COMMUNICATES : 0};
    return *array_add(&kernels->kernels, add_kernel(sheet->builder, kernel));
}

static void add_metrics(struct sheet *sheet, struct device *device, struct task *task)
{
    const struct kernel_sheet *kernels = sheet->context;
    double *values = NULL;
    array_each (cell, &kernels->metrics) {
        double value = real_in(sheet, sheet->row->cells.at[cell->place]);
        if (isnan(value))
            continue;
        values = values ? values : add_metric_row(sheet->builder, device, task);
        values[cell->column] = value * cell->scale;
    }
}

/* The nearest of the row's name, since several streams may start one kernel together. Or NULL. */
static const struct drawn_run *find_run(struct sheet *sheet, const struct device *device,
                                        instant start)
{
    enum { MOST_TOGETHER = 64 };
    struct kernel_sheet *kernels = sheet->context;
    const struct profile *profile = sheet->builder->profile;
    uint64_t key = run_key(array_index(&profile->devices, device), text_in(sheet, NAME), start);
    struct drawn_run *nearest = NULL;
    for (uint64_t near = key - 1; near != key + 2; near++) {
        uint32_t index = map_get(&kernels->last_of_key, near);
        for (unsigned tried = 0; index < kernels->drawn.count && tried < MOST_TOGETHER; tried++) {
            struct drawn_run *run = &kernels->drawn.at[index];
            if (run->start != NO_INSTANT &&
                (!nearest || llabs(run->start - start) <= llabs(nearest->start - start)))
                nearest = run;
            index = run->before;
        }
    }
    if (nearest)
        nearest->start = NO_INSTANT;
    return nearest;
}

/* The framework's operators tell steps better: they place all tasks, and have the host's times. */
static uint32_t step_in(struct sheet *sheet, struct device *device)
{
    const struct builder *builder = sheet->builder;
    return lacks(builder, PART_OPERATORS) || builder->is_incomplete
               ? numbered_step_for(sheet->builder, device, whole_in(sheet, STEP))
               : NO_INDEX;
}

/* False if the timeline has no such task. */
static bool describe_task(struct sheet *sheet, struct device *device, instant start)
{
    struct kernel_sheet *kernels = sheet->context;
    struct profile *profile = sheet->builder->profile;
    const struct drawn_run *run = find_run(sheet, device, start);
    if (!run || run->task >= device->tasks.count) {
        kernels->unmatched += !sheet->builder->is_incomplete;
        return false;
    }
    struct task *task = &device->tasks.at[run->task];
    profile->launches.at[task->launch].kernel = kernel_in(sheet);
    add_metrics(sheet, device, task);
    task->step = step_in(sheet, device);
    sheet->builder->giving |= PART_KERNEL_DETAILS;
    return true;
}

/* False likewise. */
static bool describe_collective(struct sheet *sheet, struct device *device, instant start)
{
    const struct drawn_run *run = find_run(sheet, device, start);
    if (run && run->collective < device->collectives.count)
        device->collectives.at[run->collective].step = step_in(sheet, device);
    return run;
}

static void add_kernel_run(struct sheet *sheet, struct device *device, struct interval span)
{
    int64_t id = whole_in(sheet, TASK), stream = whole_in(sheet, STREAM);
    int64_t context = whole_in(sheet, CONTEXT);
    struct imported_task run = BLANK_TASK;
    run.start = span.start;
    run.duration = span_duration(span);
    run.id = (struct task_id){(uint32_t)MAX(id, 0), (uint16_t)MAX(stream, 0),
                              context < 0 ? NO_CONTEXT : (uint16_t)MIN(context, NO_CONTEXT)};
    run.model = (uint32_t)whole_in(sheet, MODEL);
    run.kernel = kernel_in(sheet);
    run.type =
        ((const struct kernel *)interned(&sheet->builder->profile->kernels, run.kernel))->task_type;
    struct task *task = add_task(sheet->builder, device, run);
    task->step = numbered_step_for(sheet->builder, device, whole_in(sheet, STEP));
    add_metrics(sheet, device, task);
    sheet->builder->giving |= has_column(sheet, TYPE) ? PART_KERNEL_DETAILS : 0;
}

/* A collective on the vector cores has a row as a kernel too, which has a task. */
static bool is_collective(struct sheet *sheet)
{
    const char *name = cell_of(sheet, NAME);
    if (!runs_on_communication(sheet))
        return is_blank(cell_of(sheet, CORE)) && starts_with(name, "hcom_") && strstr(name, "__");
    return has_column(sheet, TASK) ? whole_in(sheet, TASK) < 0 : !ends_with(name, "AivKernel");
}

static const char *read_span(struct sheet *sheet, struct interval *span)
{
    const int64_t sixteen_digits = INT64_C(1000000000000000000), ten_us = 10000;
    struct kernel_sheet *kernels = sheet->context;
    int64_t duration;
    const char *flaw = read_amount(sheet, DURATION, &duration);
    sheet->met_exponent = false;
    span->start = 0;
    if (!flaw && has_column(sheet, START))
        flaw = read_amount(sheet, START, &span->start);
    if (flaw || duration > INT64_MAX / PS_PER_NS / 4)
        return flaw ? flaw : "its duration is longer than any kernel's";
    span->end = span->start + duration;
    kernels->rounded_starts += sheet->met_exponent && span->start >= sixteen_digits &&
                               strcspn(cell_of(sheet, START), "eE") < strlen("1.234567890123456");
    kernels->coarse_starts += span->start >= sixteen_digits && span->start % ten_us == 0;
    return NULL;
}

static const char *take_kernel(struct sheet *sheet)
{
    struct builder *builder = sheet->builder;
    const struct kernel_sheet *kernels = sheet->context;
    struct interval span;
    if (!*cell_of(sheet, NAME))
        return "it has no name";
    const char *flaw = read_span(sheet, &span);
    int64_t id = whole_in(sheet, DEVICE);
    if (flaw || id > UINT16_MAX)
        return flaw ? flaw : "its Device_id is no device's";
    struct device *device = device_for(builder, id);
    if (!is_collective(sheet)) {
        if (!kernels->only_describes ||
            (!describe_task(sheet, device, span.start) && builder->is_incomplete))
            add_kernel_run(sheet, device, span);
    } else if (!kernels->only_describes ||
               (!describe_collective(sheet, device, span.start) && builder->is_incomplete)) {
        struct collective *collective = add_collective(builder, device, text_in(sheet, NAME), span);
        collective->op_type = text_in(sheet, TYPE);
        collective->model = (uint32_t)whole_in(sheet, MODEL);
        collective->step = numbered_step_for(builder, device, whole_in(sheet, STEP));
        builder->giving |= PART_TASKS;
    }
    return NULL;
}

static void judge_file(const struct kernel_sheet *kernels, struct builder *builder)
{
    enum { TOO_MANY_FOR_CHANCE = 6 };
    struct profile *profile = builder->profile;
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, builder->file, kernels->odd_shapes,
                   "a kernel's shapes are not a list of sizes, and are left out");
    if (kernels->unmatched)
        diagnose_format(&profile->diagnostics, SEVERITY_WARNING, builder->file,
                        "has %s that the %s beside it lacks, which are left out: one of the "
                        "two was edited, or is from another run",
                        counted((double)kernels->unmatched, "kernel"), profile->provenance.format);
    if (kernels->only_describes || profile->provenance.no_starts)
        return;
    /* Spreadsheets keep 15 digits at most. */
    if (kernels->rounded_starts ||
        (kernels->coarse_starts == builder->records && builder->records >= TOO_MANY_FOR_CHANCE)) {
        profile->provenance.no_starts = "a spreadsheet rounded the start times";
        diagnose(&profile->diagnostics, SEVERITY_WARNING, builder->file,
                 "a spreadsheet rounded the start times; durations still count, but overlap and "
                 "idle time are unknown");
    }
}

#define KERNEL_LAYOUT(file, names)                                                                 \
    {                                                                                              \
        .what = (file), .headings = (names), .columns = KERNEL_COLUMNS, .required = NAME + 1,      \
        .numbers = 1 << DURATION | 1 << START | 1 << WAIT, .key = START, .begin = begin_kernels,   \
        .take = take_kernel                                                                        \
    }

static const struct sheet_layout DETAILS = KERNEL_LAYOUT("kernel_details.csv", DETAILS_HEADINGS);
static const struct sheet_layout SUMMARY = KERNEL_LAYOUT("op_summary.csv", SUMMARY_HEADINGS);

static const char *read_kernels(const struct sheet_layout *layout, struct builder *builder,
                                const char *path)
{
    struct kernel_sheet kernels = {0};
    const char *problem = read_sheet(layout, builder, path, &kernels);
    judge_file(&kernels, builder);
    map_release(&kernels.last_of_key);
    array_release(&kernels.drawn);
    return problem;
}

static const char *read_details(struct builder *builder, const char *path)
{
    return read_kernels(&DETAILS, builder, path);
}

static const char *read_summary(struct builder *builder, const char *path)
{
    return read_kernels(&SUMMARY, builder, path);
}

/* operator_memory.csv has a Name and a Duration too. */
static bool has_no_sizes(const struct file_head *head)
{
    return !strcasestr(head->bytes.at, "Size(KB)");
}

const struct exported_format KERNEL_DETAILS_FORMAT = {.name = "kernel_details",
                                                      .patterns =
                                                          "kernel_details.csv kernel_details_*.csv",
                                                      .parts = PART_TASKS | PART_KERNEL_DETAILS,
                                                      .sheet = &DETAILS,
                                                      .recognizes = has_no_sizes,
                                                      .read = read_details};

const struct exported_format OP_SUMMARY_FORMAT = {.name = "op_summary",
                                                  .patterns = "op_summary.csv op_summary_*.csv",
                                                  .parts = PART_TASKS | PART_KERNEL_DETAILS,
                                                  .sheet = &SUMMARY,
                                                  .recognizes = has_no_sizes,
                                                  .read = read_summary};
