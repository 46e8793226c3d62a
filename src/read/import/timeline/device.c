/* A timeline's tasks, and the marks and steps among them. */
#include "base/number.h"
#include "base/sort.h"
#include "read/import/timeline/drawing.h"

/* What a task's name and type say together. */
struct task_reading {
    uint32_t kernel;
    text_id type;
};

static bool is_runtime_word(const char *name)
{
    return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")];
}

/* A task that is no kernel is named by the runtime's word for it. Its type is the same, or the
 * device's word. */
static bool is_kernel(const char *name, const char *type)
{
    if (same_text(name, type) || same_text(name, "MemcopyAsync"))
        return false;
    return !is_runtime_word(name) ||
           !(starts_with(name, "KERNEL_") || same_text(name, "MEMCPY_ASYNC") ||
             (strcasecmp(type, "Other") == 0 && strchr(name, '_')) ||
             (ends_with(type, "_SQE") && !same_text(type, "AIV_SQE")));
}

/* Until early 2025 a task's type was that of its queue entry, which calls vector kernels AI_CORE
 * too. That shows in the tasks that are no kernels. */
static bool has_entry_types(const struct drawing *drawing)
{
    array_each (task, &drawing->tasks) {
        const char *name = drawn_text(drawing, task->name), *type = drawn_text(drawing, task->type);
        if (task->name != task->type && ends_with(type, "_SQE") &&
            (starts_with(name, "EVENT_") || starts_with(name, "PROFILING_")))
            return true;
    }
    return false;
}

static struct task_reading read_task(struct drawing *drawing, const struct drawn_task *task,
                                     bool entry_types)
{
    const char *name = drawn_text(drawing, task->name), *type = drawn_text(drawing, task->type);
    if (!is_kernel(name, type))
        return (struct task_reading){NO_INDEX, task->name};
    bool communicates = same_text(type, "COMMUNICATION") || same_text(type, "HCCL");
    if (starts_with(type, "KERNEL_") && drawing->builder->profile->provenance.has_no_level) {
        drawing->builder->profile->provenance.has_no_level = false;
        drawing->builder->profile->setup.level0 = true; /* only the runtime has described it */
    }
    bool names_core = !starts_with(type, "KERNEL_") && strcasecmp(type, "Other") != 0 &&
                      !(entry_types && same_text(type, "AI_CORE"));
    struct kernel kernel = {.name = task->name,
                            .task_type = names_core ? task->type : TEXT_NA,
                            .attributes = TEXT_EMPTY,
                            .flags = communicates ? KERNEL_IS_COLLECTIVE : 0};
    if (same_text(type, "WRITE_BACK") || same_text(type, "INVALID") ||
        same_text(type, "HCCL_AI_CPU") || (communicates && !ends_with(name, "AivKernel")))
        kernel.flags |= KERNEL_NOT_AN_OPERATOR;
    return (struct task_reading){add_kernel(drawing->builder, kernel),
                                 names_core || starts_with(type, "KERNEL_") ? task->type : TEXT_NA};
}

/* A graph's kernel without a call was launched once, before the timeline begins. */
static void share_launch(struct profile *profile, struct map *launches, struct task *task)
{
    struct launch *own = array_last(&profile->launches);
    uint64_t key = moment_key(pair_key(kind_of_launch(profile, own)->model, own->kernel),
                              (instant)task_key(task->id, 0));
    own->time = 0;
    task->launch = map_get_or_put(launches, key, task->launch);
    profile->launches.count -= task->launch != profile->launches.count - 1;
}

void settle_tasks(struct drawing *drawing)
{
    struct builder *builder = drawing->builder;
    struct profile *profile = builder->profile;
    ARRAY(struct task_reading) readings = {0};
    struct map reading_of_pair = {0};
    bool entry_types = has_entry_types(drawing);
    struct map graph_launches = {0};
    const struct drawn_copy *copy = drawing->copies.at,
                            *no_more = copy ? copy + drawing->copies.count : NULL;
    array_each (drawn, &drawing->tasks) {
        const struct task_reading *reading =
            map_element(&reading_of_pair, pair_key(drawn->name, drawn->type), &readings,
                        read_task(drawing, drawn, entry_types));
        struct imported_task run = {
            .start = drawn->start,
            .duration = drawn->duration,
            .id = drawn->id,
            .type = reading->type,
            .kernel = reading->kernel,
            .movement = NO_INDEX,
            .call = launching_call(drawing, drawn->connection, drawn->thread, drawn->start),
            .model = drawn->model};
        struct task *task = add_task(builder, device_of(drawing, drawn->thread), run);
        task->device_type = run.kernel == NO_INDEX ? drawn->type : run.type;
        task->batch = drawn->batch;
        if (run.kernel != NO_INDEX && run.model != NO_MODEL && run.call == NO_INDEX)
            share_launch(profile, &graph_launches, task);
        if (drawing->connections.count < profile->launches.count)
            array_push(&drawing->connections, drawn->connection);
        if (copy != no_more && copy->task == array_index(&drawing->tasks, drawn))
            array_add(&profile->copies, copy++->copy)->launch = task->launch;
    }
    map_release(&graph_launches);
    array_release(&drawing->tasks);
    array_release(&readings);
    map_release(&reading_of_pair);
}

/* A slice on a stream is a mark's passage if an arrow leads to it from a mark. */
static void settle_passages(struct drawing *drawing)
{
    struct profile *profile = drawing->builder->profile;
    struct map tails = tails_by_head(drawing, ARROW_MARK), mark_at = {0};
    array_each (thread, &drawing->mark_threads) {
        uint32_t mark = array_index(&drawing->mark_threads, thread);
        map_put(&mark_at, moment_key(*thread, profile->marks.at[mark].span.start), mark);
        profile->marks.at[mark].id = mark;
    }
    array_each (slice, &drawing->slices) {
        uint32_t tail = map_get(&tails, moment_key(slice->thread, slice->span.start));
        if (tail == NO_INDEX)
            continue;
        const struct arrow_end *from = &drawing->tails[ARROW_MARK].at[tail];
        const struct slice_detail *detail = interned(&drawing->details, slice->detail);
        uint32_t mark = map_get(&mark_at, moment_key(from->thread, from->time));
        if (mark == NO_INDEX)
            continue;
        profile->marks.at[mark].reached_device = true;
        struct device *device = device_of(drawing, slice->thread);
        array_push(&device->marks,
                   (struct device_mark){.span = slice->span,
                                        .id = mark,
                                        .mark = mark,
                                        .model = NO_MODEL,
                                        .task = {detail->task, detail->stream, NO_CONTEXT}});
    }
    map_release(&tails);
    map_release(&mark_at);
}

static uint32_t model_of_steps(const struct drawing *drawing, uint32_t thread)
{
    const char *number = strstr(drawn_text(drawing, drawing->threads.at[thread].name), "ID:");
    uint64_t model;
    number = number ? number + strlen("ID:") : "";
    return scan_unsigned(&number, &model) ? (uint32_t)MIN(model, NO_MODEL) : NO_MODEL;
}

DEFINE_ORDER(tag_before, struct task, a->start < b->start)

/* Of the tags, which are by start, the one that ran at that time. */
static struct task_id tag_at(const task_list *tags, instant time)
{
    const struct task key = {.start = time};
    size_t rank = array_rank(tags, &key, tag_before);
    if (rank < tags->count &&
        (!rank || tags->at[rank].start - time < time - task_end(&tags->at[rank - 1])))
        rank++;
    return rank && tags->at ? tags->at[rank - 1].id : (struct task_id){0};
}

/* A step's two marks are tasks, whose launches say what belongs to it. */
static void find_step_tags(const struct profile *profile, struct device *device)
{
    task_list tags = {0};
    array_each (task, &device->tasks)
        if (starts_with(
                profile_text(profile, kind_of_launch(profile, launch_of(profile, task))->type),
                "PROFILER_TRACE"))
            array_push(&tags, *task);
    array_sort(&tags, tag_before);
    array_each (step, &device->steps) {
        step->opener = tag_at(&tags, step->span.start);
        step->closer = tag_at(&tags, step->span.end);
    }
    array_release(&tags);
}

void settle_marks_and_steps(struct drawing *drawing)
{
    settle_passages(drawing);
    array_each (drawn, &drawing->steps) {
        struct step *step =
            add_device_step(device_of(drawing, drawn->thread), drawn->step.index,
                            model_of_steps(drawing, drawn->thread), drawn->step.span);
        step->forward_start = drawn->step.forward_start;
        step->backward_end = drawn->step.backward_end;
    }
    array_each (device, &drawing->builder->profile->devices)
        find_step_tags(drawing->builder->profile, device);
}
