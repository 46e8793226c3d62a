/* A timeline's collectives and transfers. Each group has a thread of collectives, and after it one
 * for each plane. Nothing but the time says which collective a transfer belongs to. */
#include "base/sort.h"
#include "read/import/timeline/drawing.h"

/* A collective among those of all threads, by process, thread and start. */
struct placed {
    int64_t tid;
    struct interval span;
    uint32_t process, collective, connection;
    uint32_t main_stream; /* or NO_INDEX */
};

typedef ARRAY(struct placed) placed_list;

DEFINE_ORDER(placed_before, struct placed,
             a->process != b->process ? a->process < b->process
             : a->tid != b->tid       ? a->tid < b->tid
                                      : a->span.start < b->span.start)

static int32_t plane_of(const struct drawing *drawing, uint32_t thread)
{
    const char *name = drawn_text(drawing, drawing->threads.at[thread].name);
    return starts_with(name, "Plane ") ? (uint16_t)whole_or(name + strlen("Plane "), 0) : NO_PLANE;
}

/* A name such as hcom_allReduce__612_4_1 has the last digits of the group's hash. The thread has
 * the group's name or hash, or until 2025 only its place among the rank's groups. */
static void name_group(struct drawing *drawing, const struct unplaced_slice *slice,
                       struct collective *collective)
{
    enum { LONGEST_PLACE = 3, LONGEST_TITLE = 1024 };
    struct texts *texts = &drawing->builder->profile->texts;
    const char *name = drawn_text(drawing, slice->name), *digits = strstr(name, "__");
    const char *title = drawn_text(drawing, drawing->threads.at[slice->thread].name);
    struct request *request = &collective->request;
    if (digits) {
        collective->op_type = text_add_bytes(texts, name, collective_type_length(name));
        request->group = request->group_hash =
            text_add_bytes(texts, digits + 2, strcspn(digits + 2, "_"));
    }
    size_t words = strlen("Group  Communication"), length = strnlen(title, LONGEST_TITLE + 1);
    if (!starts_with(title, "Group ") || length <= words || length > LONGEST_TITLE)
        return;
    text_id group = text_add_bytes(texts, title + strlen("Group "), length - words);
    bool is_number = whole_or(text_of(texts, group), UINT64_MAX) != UINT64_MAX;
    if (digits && is_number && length - words <= LONGEST_PLACE)
        return;
    request->group = group;
    request->group_hash = is_number ? group : hash_of_group_name(texts, group, name);
}

static struct placed add_drawn_collective(struct drawing *drawing,
                                          const struct unplaced_slice *slice)
{
    const struct slice_detail *detail = interned(&drawing->details, slice->detail);
    const struct drawn_thread *thread = &drawing->threads.at[slice->thread];
    struct device *device = device_of(drawing, slice->thread);
    struct interval span = {slice->span.start, MAX(slice->span.start, slice->span.end)};
    struct collective *collective = add_collective(drawing->builder, device, slice->name, span);
    collective->request = (struct request){.count = detail->count,
                                           .algorithm = detail->algorithm,
                                           .data_type = detail->data_type,
                                           .relay = (int8_t)detail->relay,
                                           .retry = (int8_t)detail->retry};
    collective->model = detail->model;
    collective->ranks = detail->ranks;
    collective->call = launching_call(drawing, slice->connection, slice->thread, span.start);
    name_group(drawing, slice, collective);
    return (struct placed){.tid = thread->tid,
                           .span = span,
                           .process = thread->process,
                           .collective = device->collectives.count - 1,
                           .connection = slice->connection,
                           .main_stream = NO_INDEX};
}

static uint32_t rank_of(const placed_list *list, uint32_t process, int64_t tid, instant time)
{
    const struct placed key = {.tid = tid, .span.start = time, .process = process};
    return (uint32_t)array_rank(list, &key, placed_before);
}

/* A plane's first task waits for the main stream, so it may start before its collective: the end
 * tells better. Where the task names its call, that decides among the neighbours. */
static struct placed *owner_of(const placed_list *list, const struct drawn_thread *thread,
                               struct interval span, uint32_t connection)
{
    enum { NEIGHBOURS = 8, ROUNDING_NS = 2 };
    uint32_t after = rank_of(list, thread->process, thread->tid, INT64_MAX);
    bool has_group_before = after && list->at[after - 1].process == thread->process;
    /* In 2023 the collectives came after their planes. */
    if (!has_group_before && (after == list->count || list->at[after].process != thread->process))
        return NULL;
    int64_t tid = list->at[after - has_group_before].tid;
    uint32_t first = rank_of(list, thread->process, tid, NO_INSTANT);
    uint32_t end = rank_of(list, thread->process, tid, INT64_MAX);
    uint32_t next = rank_of(list, thread->process, tid, MAX(span.start, span.end - ROUNDING_NS));
    uint32_t place = MAX(next, first + 1) - 1;
    if (place + 1 < end &&
        list->at[place + 1].span.start - span.end < span.start - list->at[place].span.end)
        place++;
    for (uint32_t step = 0; connection != NO_CONNECTION && step <= NEIGHBOURS; step++) {
        if (place >= first + step && list->at[place - step].connection == connection)
            return &list->at[place - step];
        if (place + step < end && list->at[place + step].connection == connection)
            return &list->at[place + step];
    }
    return &list->at[place];
}

static uint64_t run_key(const struct profile *profile, const struct device *device,
                        struct task_id id, instant start)
{
    uint64_t stream = pair_key(array_index(&profile->devices, device) << 16 | id.stream, id.task);
    return moment_key(stream ^ (uint64_t)id.context << 56, start);
}

/* The task that the hardware layer drew for it, or else a new one. */
static uint32_t task_of_transfer(struct drawing *drawing, struct map *task_of_run,
                                 const struct drawn_transfer *transfer)
{
    struct builder *builder = drawing->builder;
    struct device *device = device_of(drawing, transfer->thread);
    uint32_t task =
        map_remove(task_of_run, run_key(builder->profile, device, transfer->id, transfer->start));
    if (task < device->tasks.count)
        return task;
    struct imported_task run = BLANK_TASK;
    run.start = transfer->start;
    run.duration = transfer->duration;
    run.id = transfer->id;
    run.type = ((const struct movement *)interned(&drawing->movements, transfer->movement))->name;
    add_task(builder, device, run);
    array_push(&drawing->connections, NO_CONNECTION);
    return device->tasks.count - 1;
}

/* The main stream's tasks bound a collective. */
static void note_main_stream(struct placed *owner, const struct drawn_transfer *transfer,
                             struct interval span)
{
    if (span.end >= owner->span.end - 1 && span.end <= owner->span.end + 1)
        owner->main_stream = transfer->id.stream;
    if (span.start == owner->span.start && owner->main_stream == NO_INDEX)
        owner->main_stream = transfer->id.stream;
}

static struct placed *add_drawn_transfer(struct drawing *drawing, const placed_list *list,
                                         const struct drawn_transfer *transfer, uint32_t task)
{
    struct builder *builder = drawing->builder;
    struct device *device = device_of(drawing, transfer->thread);
    uint32_t index = device->tasks.at[task].launch;
    struct launch *launch = &builder->profile->launches.at[index];
    struct interval span = {transfer->start, transfer->start + to_nanoseconds(transfer->duration)};
    struct placed *owner = owner_of(list, &drawing->threads.at[transfer->thread], span,
                                    drawing->connections.at[index]);
    if (!owner)
        return NULL;
    const struct collective *collective = &device->collectives.at[owner->collective];
    struct movement movement =
        *(const struct movement *)interned(&drawing->movements, transfer->movement);
    movement.group = collective->request.group;
    movement.group_hash = collective->request.group_hash;
    movement.ranks = collective->ranks;
    movement.plane = MAX(plane_of(drawing, transfer->thread), 0);
    launch->movement = add_movement(builder, movement);
    launch->call = launch->call == NO_INDEX ? collective->call : launch->call;
    add_transfer(builder, device, owner->collective, task, false);
    note_main_stream(owner, transfer, span);
    return owner;
}

static void settle_transfers(struct drawing *drawing, const placed_list *list)
{
    struct profile *profile = drawing->builder->profile;
    struct map task_of_run = {0};
    uint64_t ownerless = 0;
    array_each (device, &profile->devices)
        array_each (task, &device->tasks)
            map_put(&task_of_run, run_key(profile, device, task->id, task->start),
                    array_index(&device->tasks, task));
    array_each (transfer, &drawing->transfers)
        ownerless += !add_drawn_transfer(drawing, list, transfer,
                                         task_of_transfer(drawing, &task_of_run, transfer));
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, drawing->builder->file, ownerless,
                   "a transfer belongs to no collective, and counts as no communication");
    map_release(&task_of_run);
    array_release(&drawing->transfers);
}

static void mark_masters(struct drawing *drawing, const placed_list *list)
{
    struct profile *profile = drawing->builder->profile;
    struct map stream_of_collective = {0};
    array_each (placed, list) {
        const struct device *device =
            device_for(drawing->builder, drawing->processes.at[placed->process].device);
        if (placed->main_stream != NO_INDEX)
            map_put(&stream_of_collective,
                    pair_key(array_index(&profile->devices, device), placed->collective),
                    placed->main_stream);
    }
    array_each (device, &profile->devices)
        array_each (transfer, &device->transfers)
            transfer->is_master =
                device->tasks.at[transfer->task].id.stream ==
                map_get(&stream_of_collective,
                        pair_key(array_index(&profile->devices, device), transfer->collective));
    map_release(&stream_of_collective);
}

void settle_communication(struct drawing *drawing)
{
    placed_list list = {0};
    array_each (slice, &drawing->slices)
        if (role_of(drawing, slice->thread) == ROLE_COMMUNICATION &&
            plane_of(drawing, slice->thread) == NO_PLANE)
            array_push(&list, add_drawn_collective(drawing, slice));
    array_sort(&list, placed_before);
    if (drawing->transfers.count) {
        settle_transfers(drawing, &list);
        mark_masters(drawing, &list);
    }
    array_release(&list);
}
