/* Joins each run on the device to its launch, on stream, batch, task and context. */
#include "base/parallel.h"
#include "read/link/kernels.h"
#include "read/link/launch_index.h"

enum { TASKS_A_JOB = 1 << 14 };

struct join {
    struct linker *linker;
    const struct device *device;
    struct launch_index index;
    struct map twins;     /* from a launch to a later one with the same ids */
    bool *has_open_tasks; /* by job */
    struct imbalance undescribed_contexts, repeated_launches;
};

static uint64_t whole_task_key(const struct task *task)
{
    return task_key((struct task_id){task->id.task, task->id.stream, NO_CONTEXT}, task->batch);
}

/* Ids repeat when a flip went unrecorded. The launch is then the last one before the run. */
static uint32_t find_launch(struct join *join, uint64_t key, instant start)
{
    const struct launch *launches = join->linker->profile->launches.at;
    uint32_t found = *launch_slot(&join->index, key), first = found;
    for (uint32_t twin;
         (twin = map_get(&join->twins, found)) != NO_INDEX && launches[twin].time <= start;)
        found = twin;
    if (found != first)
        index_launch(&join->index, found);
    return found;
}

static uint32_t add_launch(struct join *join, struct launch launch)
{
    struct profile *profile = join->linker->profile;
    array_push(&profile->launches, launch);
    profile->links.launches_without_task += !(launch.flags & LAUNCH_RAN);
    index_launch(&join->index, profile->launches.count - 1);
    return profile->launches.count - 1;
}

static uint32_t add_unseen_launch(struct join *join, const struct task *task, struct task_id id)
{
    uint32_t kind = add_launch_kind(
        join->linker->profile,
        (struct launch_kind){.model = NO_MODEL, .device = (uint16_t)join->device->setup->id});
    return add_launch(join, (struct launch){task->start, id, NO_INDEX, NO_INDEX, NO_INDEX, kind,
                                            task->batch, LAUNCH_UNSEEN | LAUNCH_RAN});
}

/* A context that the host did not describe may still be known through its task. */
static uint32_t add_context_launch(struct join *join, const struct task *task, uint32_t envelope)
{
    struct linker *linker = join->linker;
    struct launch launch = linker->profile->launches.at[envelope];
    uint32_t range = map_get(&linker->ranged_launches, envelope);
    const uint32_t *ends =
        range == NO_INDEX ? NULL : interned(&linker->records->context_ranges.details, range);
    if (ends && task->id.context >= ends[0] && task->id.context <= ends[1]) {
        launch.movement = linker->unreported_movement;
    } else if (!(launch.flags & LAUNCH_UNSEEN) &&
               (linker->records->host_damaged ||
                (launch.kernel != NO_INDEX && task_runs_code(task)))) {
        count_imbalance(&join->undescribed_contexts, task->start);
        linker->profile->launches.at[envelope].kernel = NO_INDEX;
        linker->profile->launches.at[envelope].movement = NO_INDEX;
    } else {
        return add_unseen_launch(join, task, task->id);
    }
    launch.id = task->id;
    launch.flags &= (uint16_t)~LAUNCH_HAS_CONTEXTS;
    return add_launch(join, launch);
}

static uint32_t launch_for(struct join *join, const struct task *task)
{
    uint32_t found = find_launch(join, task_key(task->id, task->batch), task->start);
    if (task->id.context == NO_CONTEXT)
        return found != NO_INDEX ? found : add_unseen_launch(join, task, task->id);
    uint32_t envelope = find_launch(join, whole_task_key(task), task->start);
    if (envelope == NO_INDEX)
        envelope = add_unseen_launch(join, task,
                                     (struct task_id){task->id.task, task->id.stream, NO_CONTEXT});
    join->linker->profile->launches.at[envelope].flags |= LAUNCH_HAS_CONTEXTS;
    return found != NO_INDEX ? found : add_context_launch(join, task, envelope);
}

static uint32_t only_launch(const struct join *join, uint64_t key)
{
    uint32_t found = *launch_slot(&join->index, key);
    return map_get(&join->twins, found) == NO_INDEX ? found : NO_INDEX;
}

/* Nearly all tasks have exactly one launch with their ids, which no other task can change. */
static void find_only_launches(void *context, size_t job)
{
    const struct join *join = context;
    const task_list *tasks = &join->device->tasks;
    struct launch *launches = join->linker->profile->launches.at;
    for (size_t i = job * TASKS_A_JOB; i < MIN((job + 1) * TASKS_A_JOB, tasks->count); i++) {
        struct task *task = &tasks->at[i];
        task->launch = only_launch(join, task_key(task->id, task->batch));
        if (task->launch != NO_INDEX && task->id.context != NO_CONTEXT) {
            uint32_t envelope = only_launch(join, whole_task_key(task));
            if (envelope == NO_INDEX)
                task->launch = NO_INDEX;
            else
                __atomic_fetch_or(&launches[envelope].flags, LAUNCH_HAS_CONTEXTS, __ATOMIC_RELAXED);
        }
        if (task->launch == NO_INDEX)
            join->has_open_tasks[job] = true;
    }
}

static void find_launches(struct join *join)
{
    const task_list *tasks = &join->device->tasks;
    size_t jobs = (tasks->count - 1) / TASKS_A_JOB + 1;
    join->has_open_tasks = memory_zeroed(jobs, sizeof *join->has_open_tasks);
    parallel_for(jobs, find_only_launches, join);
    for (uint32_t i = 0; i < tasks->count; i++)
        if (join->has_open_tasks[i / TASKS_A_JOB] && tasks->at[i].launch == NO_INDEX)
            tasks->at[i].launch = launch_for(join, &tasks->at[i]);
    memory_release(join->has_open_tasks);
}

/* The runtime has tasks of its own on the AI CPU, which are no kernels. Those have launches. */
static bool is_nameless_kernel(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = launch_of(profile, task);
    return task_runs_code(task) && launch->kernel == NO_INDEX && launch->movement == NO_INDEX &&
           !(launch->flags & LAUNCH_HAS_CONTEXTS) &&
           (launch->flags & LAUNCH_UNSEEN || task->entry_type != ENTRY_AI_CPU ||
            is_kernel_launch(launch));
}

static void name_after_launch(struct profile *profile, const struct task *task,
                              struct launch *launch)
{
    const struct call *call = launch->call == NO_INDEX ? NULL : &profile->calls.at[launch->call];
    const struct call_kind *kind = call ? kind_of_call(profile, call) : NULL;
    bool call_names_it = kind && kind->level == LEVEL_NODE && !kind->numbered_item;
    struct kernel kernel = blank_kernel(call_names_it ? site_of(profile, call)->item
                                                      : kind_of_launch(profile, launch)->binary);
    kernel.task_type = device_type_of(profile, task);
    launch->kernel = intern(&profile->kernels, &kernel, sizeof kernel);
}

/* A kernel that ran keeps its row, under the best name that is left. The exception is the odd one
 * that a healthy host launches without a name, to set the AI CPU up. */
static void keep_nameless_kernels(struct linker *linker, const struct device *device)
{
    struct profile *profile = linker->profile;
    struct imbalance launched = {0};
    array_each (task, &device->tasks)
        if (is_nameless_kernel(profile, task) && !(launch_of(profile, task)->flags & LAUNCH_UNSEEN))
            count_imbalance(&launched, task->start);
    linker->findings.has_nameless_kernels |= launched.count > 0;
    bool explained = linker->records->host_damaged || linker->undescribed.count;
    bool keeps_all = explained || launched.count > STRAY_RECORDS;
    array_each (task, &device->tasks) {
        struct launch *launch = &profile->launches.at[task->launch];
        if ((keeps_all || launch->flags & LAUNCH_UNSEEN) && is_nameless_kernel(profile, task))
            name_after_launch(profile, task, launch);
    }
    if (keeps_all && !explained)
        report_imbalance(profile, SEVERITY_NOTE, device->setup->folder, &launched, "kernel",
                         "that the host launched but did not describe");
}

static void report_join(const struct join *join)
{
    struct profile *profile = join->linker->profile;
    report_imbalance(profile, severity_by_count(&join->repeated_launches),
                     host_stream("compact.task_track"), &join->repeated_launches, "launch",
                     "recorded twice; part of the file was probably copied again");
    if (!join->linker->records->host_damaged)
        report_imbalance(profile, severity_by_count(&join->undescribed_contexts),
                         host_stream("additional.context_id_info"), &join->undescribed_contexts,
                         "kernel",
                         "in a context that the host does not list, named after its task; slices "
                         "are probably missing");
}

/* Returns whether a kernel has no name. */
static bool count_runs(struct profile *profile, const struct device *device)
{
    bool has_nameless = false;
    array_each (task, &device->tasks) {
        struct launch *launch = &profile->launches.at[task->launch];
        profile->links.launches_without_task -= !(launch->flags & LAUNCH_RAN);
        launch->flags |= LAUNCH_RAN;
        if (launch->flags & LAUNCH_HAS_CONTEXTS)
            continue;
        bool unseen = launch->flags & LAUNCH_UNSEEN;
        profile->links.tasks_without_launch += unseen;
        profile->links.linked_tasks += !unseen;
        if (launch->flags & LAUNCH_COPY && launch->call != NO_INDEX)
            profile->calls.at[launch->call].flags |= CALL_STARTS_FLOW;
        has_nameless |= is_nameless_kernel(profile, task);
    }
    return has_nameless;
}

static void end_join(struct linker *linker)
{
    if (!linker->join)
        return;
    release_launch_index(&linker->join->index);
    map_release(&linker->join->twins);
    memory_release(linker->join);
    linker->join = NULL;
}

void index_launches(struct linker *linker, const struct device_setup *setup, uint32_t tasks)
{
    struct profile *profile = linker->profile;
    end_join(linker);
    struct join *join = linker->join = memory_zeroed(1, sizeof *join);
    join->linker = linker;
    join->index = make_launch_index(profile, MAX(profile->launches.count, tasks));
    for (uint32_t i = profile->launches.count; i--;) {
        const struct launch *launch = &profile->launches.at[i];
        if (kind_of_launch(profile, launch)->device != setup->id)
            continue;
        uint32_t twin = index_launch(&join->index, i);
        if (twin == NO_INDEX)
            continue;
        map_put(&join->twins, i, twin);
        if (profile->launches.at[twin].time == launch->time && launch->id.context == NO_CONTEXT)
            count_imbalance(&join->repeated_launches, launch->time);
    }
}

void join_tasks(struct linker *linker, struct device *device)
{
    if (device->tasks.count) {
        if (!linker->join || device->tasks.count / 2 > linker->join->index.mask)
            index_launches(linker, device->setup, device->tasks.count);
        linker->join->device = device;
        find_launches(linker->join);
        report_join(linker->join);
    }
    end_join(linker);
    if (count_runs(linker->profile, device))
        keep_nameless_kernels(linker, device);
}
