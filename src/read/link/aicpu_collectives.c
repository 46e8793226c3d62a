/* Communication that the AI CPU drives. The host launches one AI CPU kernel, which queues the
 * tasks on streams of its own; so they have no launch, and are found by stream and time. */
#include "base/sort.h"
#include "read/link/collectives.h"

/* One run of a driving kernel. */
struct driver_run {
    struct interval span;
    text_id group_hash;
    uint32_t collective;
    bool for_host; /* an ordinary collective, not a fused operator */
};

typedef ARRAY(struct driver_run) run_list;

struct group_planes {
    uint32_t main_stream;
    int32_t other_streams;
};

struct matching {
    struct gathering *gathering;
    struct device_records *records;
    struct map streams;    /* that the AI CPU queues on */
    uint32_t *movement_of; /* by task */
    bool *opens_collective;
    run_list runs;
};

struct keyed_task {
    uint64_t key;
    instant end;
    uint32_t task;
};

typedef ARRAY(struct keyed_task) keyed_list;

DEFINE_ORDER(keyed_before, struct keyed_task, a->key != b->key ? a->key < b->key : a->end < b->end)

static int64_t distance(instant a, instant b)
{
    return a > b ? a - b : b - a;
}

/* Ids come round again only after 65,536 tasks, so the run nearest in time is the one. */
static uint32_t nearest_task(const keyed_list *tasks, struct task_id id, instant time)
{
    const struct keyed_task key = {task_key(id, 0), time, 0};
    size_t rank = sort_rank((const char *)tasks->at, tasks->count, sizeof key, &key, keyed_before);
    const struct keyed_task *best = NULL;
    for (size_t i = rank ? rank - 1 : 0; i <= rank && i < tasks->count; i++)
        if (tasks->at[i].key == key.key &&
            (!best || distance(tasks->at[i].end, time) < distance(best->end, time)))
            best = &tasks->at[i];
    return best ? best->task : NO_INDEX;
}

DEFINE_ORDER(request_before, struct aicpu_request,
             a->driver_stream != b->driver_stream ? a->driver_stream < b->driver_stream
                                                  : a->time < b->time)
DEFINE_ORDER(bound_before, struct aicpu_bound,
             a->driver.stream != b->driver.stream ? a->driver.stream < b->driver.stream
                                                  : a->time < b->time)

/* What the kernel reported while it ran, if it ran for the host. */
static const struct aicpu_request *request_of(const struct device_records *records,
                                              const struct task *task)
{
    const struct aicpu_request key = {task->start - 1, .driver_stream = task->id.stream};
    size_t rank = sort_rank((const char *)records->aicpu_requests.at, records->aicpu_requests.count,
                            sizeof key, &key, request_before);
    if (rank == records->aicpu_requests.count)
        return NULL;
    const struct aicpu_request *found = &records->aicpu_requests.at[rank];
    return found->driver_stream == task->id.stream && found->time <= task_end(task) ? found : NULL;
}

/* The kernel only queues; the first and last task of the main stream say when the work ran. */
static struct interval working_span(struct matching *matching, const keyed_list *tasks,
                                    const struct task *kernel, bool *used)
{
    const struct device_records *records = matching->records;
    struct interval span = {kernel->start, task_end(kernel)};
    const struct aicpu_bound key = {kernel->start - 1, .driver = kernel->id};
    for (size_t i = sort_rank((const char *)records->aicpu_bounds.at, records->aicpu_bounds.count,
                              sizeof key, &key, bound_before);
         i < records->aicpu_bounds.count && !used[i]; i++) {
        const struct aicpu_bound *bound = &records->aicpu_bounds.at[i];
        if (bound->driver.stream != kernel->id.stream || bound->time > task_end(kernel))
            break;
        used[i] = true;
        uint32_t index = nearest_task(tasks, bound->id, bound->time);
        if (index == NO_INDEX)
            continue;
        const struct task *task = &matching->gathering->device->tasks.at[index];
        if (!bound->is_last) {
            span.start = task->start;
            matching->opens_collective[index] = true;
        }
        span.end = task_end(task);
    }
    return span;
}

static text_id fused_group_name(struct profile *profile, text_id group)
{
    char *name = format_text("%s Aicpu", profile_text(profile, group));
    text_id text = text_add(&profile->texts, name);
    memory_release(name);
    return text;
}

static void add_run(struct matching *matching, const struct task *task, uint32_t run,
                    struct interval span)
{
    struct gathering *gathering = matching->gathering;
    const struct linker *linker = gathering->linker;
    const struct launch *launch = launch_of(linker->profile, task);
    const struct kernel *kernel = kernel_of(linker->profile, launch);
    const struct aicpu_request *reported = request_of(matching->records, task);
    uint32_t group = map_get(&linker->driven_groups, task->launch);
    struct collective collective = {
        .request = {UINT64_MAX, .data_type = COMM_NOT_REPORTED, .relay = -1, .retry = -1},
        kernel->name,
        kernel->op_type,
        launch->call,
        kind_of_launch(gathering->linker->profile, launch)->model,
        UINT32_MAX,
        .fused = !reported};
    if (reported) {
        collective.request = reported->request;
        collective.ranks = reported->ranks;
    } else if (group != NO_INDEX) {
        collective.request.group_hash = linker->records->aicpu_groups.at[group].group_hash;
        collective.request.group =
            fused_group_name(linker->profile, linker->records->aicpu_groups.at[group].group);
    }
    uint32_t outer = map_get(&linker->outer_node, launch->call), index = NO_INDEX;
    if (reported)
        index = map_get(&gathering->by_call_and_run,
                        pair_key(outer == NO_INDEX ? launch->call : outer, run));
    if (index == NO_INDEX) {
        index = gathering->collectives.count;
        array_push(&gathering->collectives, (struct gathered){collective, run});
    } else {
        struct request *request = &gathering->collectives.at[index].collective.request;
        request->relay = collective.request.relay;
        request->retry = collective.request.retry;
    }
    array_push(&matching->runs,
               (struct driver_run){span, collective.request.group_hash, index, reported != NULL});
}

static void find_runs(struct matching *matching, const keyed_list *tasks)
{
    const struct profile *profile = matching->gathering->linker->profile;
    struct device_records *records = matching->records;
    uint32_t *runs = memory_zeroed(profile->launches.count, sizeof *runs);
    bool *used = memory_zeroed(records->aicpu_bounds.count, sizeof *used);
    array_sort(&records->aicpu_requests, request_before);
    array_sort(&records->aicpu_bounds, bound_before);
    array_each (task, &matching->gathering->device->tasks) {
        const struct kernel *kernel = kernel_of(profile, launch_of(profile, task));
        if (kernel && kernel->flags & KERNEL_SCHEDULES &&
            !same_text(profile_text(profile, kernel->name), "hcomAicpuInit"))
            add_run(matching, task, ++runs[task->launch],
                    working_span(matching, tasks, task, used));
    }
    memory_release(runs);
    memory_release(used);
}

DEFINE_ORDER(run_before, struct driver_run,
             a->group_hash != b->group_hash ? a->group_hash < b->group_hash
                                            : a->span.start < b->span.start)
DEFINE_ORDER(ends_before, struct keyed_task, a->end < b->end)

static const struct driver_run *run_holding(const run_list *runs, text_id group_hash, instant end)
{
    const struct driver_run key = {.span.start = end, .group_hash = group_hash};
    size_t rank = sort_rank((const char *)runs->at, runs->count, sizeof key, &key, run_before);
    const struct driver_run *run = rank ? &runs->at[rank - 1] : NULL;
    return run && run->group_hash == group_hash && end <= run->span.end ? run : NULL;
}

/* Planes are numbered as streams are met, after the main one. The host's own tasks have plane 0. */
static void add_transfers(struct matching *matching, keyed_list *tasks)
{
    const struct linker *linker = matching->gathering->linker;
    struct device *device = matching->gathering->device;
    ARRAY(struct group_planes) groups = {0};
    struct map planes_of_group = {0}, plane_of_stream = {0};
    array_sort(&matching->runs, run_before);
    array_sort(tasks, ends_before);
    array_each (keyed, tasks) {
        const struct task *task = &device->tasks.at[keyed->task];
        uint32_t movement = matching->movement_of[keyed->task];
        if (movement == linker->unreported_movement && matching->records->aicpu_movements.count)
            continue;
        const struct movement *detail = interned(&linker->profile->movements, movement);
        text_id group =
            detail->reported ? detail->group_hash : map_get(&matching->streams, task->id.stream);
        const struct driver_run *run = run_holding(&matching->runs, group, keyed->end);
        if (!run)
            continue;
        struct group_planes *planes =
            map_element(&planes_of_group, group, &groups, (struct group_planes){NO_INDEX, 0});
        bool opens = matching->opens_collective[keyed->task] || task->entry_type == ENTRY_C_CORE;
        if (opens)
            planes->main_stream = task->id.stream;
        bool on_main = planes->main_stream == task->id.stream;
        int32_t plane = 0;
        if (!on_main) {
            plane = (int32_t)map_get_or_put(&plane_of_stream, pair_key(group, task->id.stream),
                                            (uint32_t)planes->other_streams + 1);
            planes->other_streams = MAX(planes->other_streams, plane);
        }
        array_push(&device->transfers,
                   (struct transfer){keyed->task, movement, run->collective,
                                     detail->reported ? plane + run->for_host : NO_PLANE,
                                     .is_master = on_main && !(opens && run->for_host)});
    }
}

void gather_aicpu_transfers(struct gathering *gathering, struct device_records *records)
{
    struct linker *linker = gathering->linker;
    const task_list *all = &gathering->device->tasks;
    struct matching matching = {.gathering = gathering, .records = records};
    array_each (group, &linker->records->aicpu_groups)
        for (uint32_t i = 0; i < group->stream_count; i++)
            map_put(&matching.streams, group->streams[i], group->group_hash);
    array_each (report, &records->aicpu_movements)
        map_get_or_put(&matching.streams, report->id.stream, TEXT_NA);
    if (!matching.streams.count)
        return;

    keyed_list tasks = {0};
    matching.movement_of = memory_zeroed(all->count, sizeof *matching.movement_of);
    matching.opens_collective = memory_zeroed(all->count, sizeof *matching.opens_collective);
    array_each (task, all) {
        if (map_get(&matching.streams, task->id.stream) == NO_INDEX ||
            !(launch_of(linker->profile, task)->flags & LAUNCH_UNSEEN))
            continue;
        array_push(&tasks, (struct keyed_task){task_key(task->id, 0), task_end(task),
                                               array_index(all, task)});
        matching.movement_of[array_index(all, task)] = linker->unreported_movement;
    }
    array_sort(&tasks, keyed_before);
    array_each (report, &records->aicpu_movements) {
        uint32_t task = nearest_task(&tasks, report->id, report->time);
        if (task != NO_INDEX)
            matching.movement_of[task] = intern(&linker->profile->movements,
                                                interned(&records->aicpu_details, report->movement),
                                                sizeof(struct movement));
    }
    find_runs(&matching, &tasks);
    add_transfers(&matching, &tasks);
    array_release(&tasks);
    memory_release(matching.movement_of);
    memory_release(matching.opens_collective);
}
