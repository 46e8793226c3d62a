/* TASK, and the tables that say which of its rows are kernels and copies. */
#include "base/sort.h"
#include "read/import/database/reading.h"

struct kernel_reading {
    struct map kernel_of_id;
    struct interner spellings;
    index_array tensors; /* by spelling */
    uint64_t odd_shapes;
};

/* The columns from `first` on are in the order of enum tensor_part. */
static tensors_id tensors_in(struct database_reading *reading, struct kernel_reading *kernels,
                             int first)
{
    struct profile *profile = reading->profile;
    text_id names[TENSOR_PARTS];
    for (int part = 0; part < TENSOR_PARTS; part++)
        names[part] = name_in(reading, first + part, TEXT_NA);
    uint32_t known = intern(&kernels->spellings, names, sizeof names);
    if (known < kernels->tensors.count)
        return kernels->tensors.at[known];
    const char *parts[TENSOR_PARTS];
    uint64_t length = 0;
    for (int part = 0; part < TENSOR_PARTS; part++) {
        parts[part] = names[part] == TEXT_NA ? NULL : profile_text(profile, names[part]);
        length += parts[part] ? strlen(parts[part]) : 0;
    }
    char *shapes = NULL;
    if (parts[TENSOR_SHAPE]) { /* they have quotes of their own */
        const char *inside = parts[TENSOR_SHAPE] + strspn(parts[TENSOR_SHAPE], "\"");
        parts[TENSOR_SHAPE] = shapes = format_text("%.*s", (int)strcspn(inside, "\""), inside);
    }
    tensors_id list = length && afford(reading->file, length * sizeof(struct tensor))
                          ? parse_tensors(&profile->tensors, &profile->texts, parts)
                          : NO_TENSORS;
    memory_release(shapes);
    kernels->odd_shapes += list == NO_INDEX;
    return *array_add(&kernels->tensors, list == NO_INDEX ? NO_TENSORS : list);
}

static uint32_t kernel_flags(const struct profile *profile, const struct kernel *kernel)
{
    const char *core = profile_text(profile, kernel->task_type);
    if (same_text(core, "COMMUNICATION") || same_text(core, "HCCL"))
        return KERNEL_IS_COLLECTIVE | (ends_with(profile_text(profile, kernel->name), "AivKernel")
                                           ? 0
                                           : KERNEL_NOT_AN_OPERATOR);
    return same_text(core, "WRITE_BACK") || same_text(core, "INVALID") ||
                   same_text(core, "HCCL_AI_CPU")
               ? KERNEL_NOT_AN_OPERATOR
               : 0;
}

static void read_kernels(struct database_reading *reading, struct kernel_reading *kernels,
                         const char *table, uint32_t flags)
{
    // clang-format off
    enum { ID, NAME, CORE, TYPE, STATE, HF32, ATTRIBUTES, BLOCKS, MIX_BLOCKS, BLOCK_DIM, GRID,
           INPUTS, OUTPUTS = INPUTS + TENSOR_PARTS };
    // clang-format on
    struct sql_file *file = reading->file;
    select_rows(file, table,
                "globalTaskId name ? taskType opType opState hf32Eligible attrInfo blockNum "
                "mixBlockNum|mixBlockDim blockDim gridDim inputShapes inputDataTypes inputFormats "
                "outputShapes outputDataTypes outputFormats");
    while (next_row(file)) {
        /* Where there is no blockNum, blockDim is that number; later it became a SIMT shape. */
        int64_t blocks = integer_in(file, BLOCKS, -1);
        struct kernel kernel = {
            .name = name_in(reading, NAME, TEXT_NA),
            .op_type = name_in(reading, TYPE, TEXT_NA),
            .task_type = name_in(reading, CORE, TEXT_NA),
            .state = name_in(reading, STATE, TEXT_NA),
            .hf32 = name_in(reading, HF32, TEXT_NA),
            .attributes = name_in(reading, ATTRIBUTES, TEXT_EMPTY),
            .grid = name_in(reading, GRID, TEXT_NA),
            .block = blocks < 0 ? TEXT_NA : name_in(reading, BLOCK_DIM, TEXT_NA),
            .inputs = tensors_in(reading, kernels, INPUTS),
            .outputs = tensors_in(reading, kernels, OUTPUTS),
            .blocks = (uint32_t)(blocks < 0 ? integer_in(file, BLOCK_DIM, 0) : blocks),
            .mix_blocks = (uint32_t)integer_in(file, MIX_BLOCKS, 0)};
        kernel.flags = flags | kernel_flags(reading->profile, &kernel);
        map_put(&kernels->kernel_of_id, (uint64_t)integer_in(file, ID, -1),
                add_kernel(reading->builder, kernel));
        reading->builder->giving |= PART_KERNEL_DETAILS;
    }
}

struct task_row {
    struct imported_task task;
    uint64_t id;
    uint32_t device;
};

typedef ARRAY(struct task_row) task_rows;

DEFINE_ORDER(row_before, struct task_row, a->task.start < b->task.start)
DEFINE_ORDER(passage_before, struct device_mark, a->span.start < b->span.start)

static void add_passage(struct database_reading *reading, struct device *device,
                        const struct imported_task *task, uint64_t connection)
{
    uint32_t mark = map_get(&reading->mark_of_id, connection);
    if (mark != NO_INDEX)
        reading->profile->marks.at[mark].reached_device = true;
    array_push(&device->marks,
               (struct device_mark){.span = {task->start, task->start + task->duration / PS_PER_NS},
                                    .id = connection - mark_connection(true, 0),
                                    .mark = mark,
                                    .model = task->model,
                                    .task = task->id});
}

static task_rows read_rows(struct database_reading *reading, const struct map *kernel_of_id)
{
    enum { START, END, ID, DEVICE, CONNECTION, PID, TYPE, CONTEXT, STREAM, TASK, MODEL };
    struct sql_file *file = reading->file;
    struct profile *profile = reading->profile;
    task_rows rows = {0};
    struct interval span;
    select_rows(file, "TASK",
                "startNs endNs globalTaskId ? deviceId connectionId globalPid taskType contextId "
                "streamId taskId modelId");
    while (next_row(file)) {
        struct device *device = span_in(reading, START, &span) ? device_in(reading, DEVICE) : NULL;
        if (!device)
            continue;
        uint64_t context = (uint64_t)integer_in(file, CONTEXT, -1);
        struct imported_task task = {.start = span.start,
                                     .duration = span_duration(span),
                                     .id = {(uint32_t)integer_in(file, TASK, 0),
                                            (uint16_t)integer_in(file, STREAM, 0),
                                            (uint16_t)MIN(context, NO_CONTEXT)},
                                     .type = name_in(reading, TYPE, TEXT_NA),
                                     .kernel = lookup_in(reading, ID, kernel_of_id),
                                     .movement = NO_INDEX,
                                     .call = lookup_in(reading, CONNECTION, &reading->call_of_id),
                                     .model = (uint32_t)integer_in(file, MODEL, NO_MODEL)};
        if (!profile->setup.pid)
            profile->setup.pid = (uint32_t)integer_in(file, PID, 0);
        if (same_text(profile_text(profile, task.type), "MsTx"))
            add_passage(reading, device, &task, (uint64_t)integer_in(file, CONNECTION, 0));
        else
            array_push(&rows, (struct task_row){task, (uint64_t)integer_in(file, ID, -1),
                                                array_index(&profile->devices, device)});
    }
    array_sort(&rows, row_before);
    array_each (device, &profile->devices)
        array_sort(&device->marks, passage_before);
    return rows;
}

static uint16_t launch_flags(const struct profile *profile, const struct imported_task *task)
{
    const char *type = profile_text(profile, task->type);
    if (same_text(type, "KERNEL_SIMT"))
        return LAUNCH_SIMT;
    bool is_on_cores = starts_with(type, "KERNEL_") && !same_text(type, "KERNEL_AICPU");
    return is_on_cores || (task->id.context != NO_CONTEXT && task->call != NO_INDEX)
               ? LAUNCH_BOOKKEEPING
               : 0;
}

/* The runs of a graph's task share its launch. */
static void add_run(struct database_reading *reading, struct task_row *row, struct map *last_of_id)
{
    struct profile *profile = reading->profile;
    struct device *device = &profile->devices.at[row->device];
    uint32_t run = reading->runs.count, before = map_put(last_of_id, row->id, run);
    row->task.flags = launch_flags(profile, &row->task);
    struct task *task = add_task(reading->builder, device, row->task);
    if (row->task.call == NO_INDEX && row->task.model != NO_MODEL) /* built before the capture */
        array_last(&profile->launches)->time = profile->setup.span.start - 1;
    array_push(&reading->runs, (struct task_run){row->device, device->tasks.count - 1, NO_INDEX});
    if (before == NO_INDEX) {
        map_put(&reading->run_of_id, row->id, run);
        return;
    }
    reading->runs.at[before].next = run;
    const struct launch *first = launch_of(profile, task_of_run(reading, before));
    if (reading->runs.at[before].device == row->device && first->call == row->task.call &&
        kind_of_launch(profile, first)->type == row->task.type) {
        task->launch = array_index(&profile->launches, first);
        profile->launches.count--;
    }
}

/* A task that has contexts has a row of its own too, around theirs. */
static void find_envelopes(struct profile *profile, const struct device *device)
{
    struct map last_of_task = {0};
    array_each (task, &device->tasks) {
        uint32_t last = map_put(&last_of_task, pair_key(task->id.stream, task->id.task),
                                array_index(&device->tasks, task));
        const struct task *other = last == NO_INDEX ? task : &device->tasks.at[last];
        bool is_whole = task->id.context == NO_CONTEXT;
        if (is_whole == (other->id.context == NO_CONTEXT) || task->start > task_end(other))
            continue;
        struct launch *envelope = &profile->launches.at[(is_whole ? task : other)->launch];
        envelope->flags |= LAUNCH_HAS_CONTEXTS;
        envelope->flags |= envelope->call == NO_INDEX ? 0 : LAUNCH_BOOKKEEPING;
    }
    map_release(&last_of_task);
}

/* The file leaves out each kernel's binary, and which kernel each call launched. */
static void name_launches(struct profile *profile)
{
    array_each (launch, &profile->launches) {
        struct call *call = launch->call == NO_INDEX ? NULL : &profile->calls.at[launch->call];
        if (launch->kernel == NO_INDEX)
            continue;
        struct launch_kind kind = *kind_of_launch(profile, launch);
        kind.binary = kernel_of(profile, launch)->name;
        launch->kind = add_launch_kind(profile, kind);
        if (call && site_of(profile, call)->item == TEXT_NA &&
            kind_of_call(profile, call)->level == LEVEL_NODE)
            set_call_item(profile, call, kind.binary);
    }
}

static void read_copies(struct database_reading *reading)
{
    enum { ID, SIZE, DIRECTION };
    struct sql_file *file = reading->file;
    for (select_rows(file, "MEMCPY_INFO", "globalTaskId size ? memcpyOperation"); next_row(file);) {
        uint32_t run = lookup_in(reading, ID, &reading->run_of_id);
        if (run != NO_INDEX)
            array_push(&reading->profile->copies,
                       (struct copy){task_of_run(reading, run)->launch,
                                     (uint16_t)integer_in(file, DIRECTION, UINT16_MAX),
                                     (uint64_t)integer_in(file, SIZE, 0)});
    }
}

/* Without these two tables, a run would seem to have had no kernels. */
static void check_tables(struct database_reading *reading, const struct kernel_reading *kernels)
{
    uint64_t on_cores = 0;
    array_each (launch, &reading->profile->launches)
        on_cores += starts_with(profile_text(reading->profile,
                                             kind_of_launch(reading->profile, launch)->type),
                                "KERNEL_") &&
                    launch->flags & LAUNCH_BOOKKEEPING;
    bool has_tasks = has_table(reading->file, "TASK");
    if (!has_tasks && kernels->kernel_of_id.count)
        note_problem(reading->file, "describes kernels, but has no table TASK with their times");
    if (on_cores && !has_table(reading->file, "COMPUTE_TASK_INFO"))
        note_problem(reading->file,
                     "has no table COMPUTE_TASK_INFO, so its kernels are not counted");
    if (has_tasks || (!kernels->kernel_of_id.count && !reading->file->problem))
        reading->builder->giving |= PART_TASKS;
    else
        reading->builder->giving &= ~(unsigned)PART_KERNEL_DETAILS;
}

void read_task_tables(struct database_reading *reading)
{
    struct profile *profile = reading->profile;
    struct kernel_reading kernels = {0};
    struct map last_of_id = {0};
    read_kernels(reading, &kernels, "COMPUTE_TASK_INFO", 0);
    read_kernels(reading, &kernels, "COMMUNICATION_SCHEDULE_TASK_INFO",
                 KERNEL_SCHEDULES | KERNEL_COMMUNICATES);
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, reading->builder->file, kernels.odd_shapes,
                   "a kernel's shapes are not a list of sizes, and are left out");
    task_rows rows = read_rows(reading, &kernels.kernel_of_id);
    array_each (row, &rows)
        add_run(reading, row, &last_of_id);
    array_each (device, &profile->devices)
        find_envelopes(profile, device);
    name_launches(profile);
    read_copies(reading);
    check_tables(reading, &kernels);
    array_release(&rows);
    map_release(&last_of_id);
    map_release(&kernels.kernel_of_id);
}
