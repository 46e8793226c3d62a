/* What the host launched, what the device logged and what its cores counted are the same work. */
#include "read/link/linker.h"

/* Of one stream, the first and last launch that ran, and the first task that has a launch. */
struct stream_extent {
    struct interval launched;
    instant first_linked;
    bool replays; /* a task without a launch ran more than once */
};

struct device_check {
    struct profile *profile;
    const struct device *device;
    const char *log;
    struct balance_sums *own;
    const struct balance_sums *rest;
    ARRAY(struct stream_extent) streams;
    struct map extent_of_stream;
    struct interval launched; /* over all streams */
    bool has_unseen_kernels, repeats_launches;
};

static struct stream_extent *extent_of(struct device_check *check, uint16_t stream)
{
    return map_element(&check->extent_of_stream, stream, &check->streams,
                       (struct stream_extent){NO_SPAN, INT64_MAX, false});
}

static void measure_streams(struct device_check *check)
{
    bool *ran = memory_zeroed(check->profile->launches.count, sizeof *ran);
    array_each (task, &check->device->tasks) {
        const struct launch *launch = launch_of(check->profile, task);
        struct stream_extent *extent = extent_of(check, task->id.stream);
        bool is_repeat = ran[task->launch];
        ran[task->launch] = true;
        if (launch->flags & LAUNCH_UNSEEN) {
            extent->replays |= is_repeat;
            check->has_unseen_kernels |= task_runs_code(task);
            continue;
        }
        check->repeats_launches |= is_repeat;
        extent->first_linked = MIN(extent->first_linked, task->start);
        widen(&extent->launched, (struct interval){launch->time, launch->time});
        widen(&check->launched, extent->launched);
    }
    memory_release(ran);
}

/* Events and some contexts of a collective may leave no record. These always do. */
static bool must_be_logged(const struct launch *launch)
{
    return is_kernel_launch(launch) || launch->flags & LAUNCH_FFTS ||
           (launch->movement != NO_INDEX && launch->id.context == NO_CONTEXT);
}

/* A graph's tasks are queued once, often before profiling, and need not run while it lasts. */
static bool is_due(const struct device_check *check, const struct launch *launch)
{
    const struct device_setup *setup = check->device->setup;
    return kind_of_launch(check->profile, launch)->device == setup->id &&
           !(launch->flags & LAUNCH_UNSEEN) &&
           kind_of_launch(check->profile, launch)->model == NO_MODEL &&
           launch->time >= setup->span.start &&
           (launch->id.context == NO_CONTEXT || launch->kernel != NO_INDEX);
}

static void check_launches_ran(struct device_check *check)
{
    enum { FEW = 8, FEW_ONE_IN = 4 };
    struct profile *profile = check->profile;
    struct imbalance lost = {0}, unused = {0};
    uint64_t due = 0, first = 0, last = 0;
    const struct launch *previous = NULL;
    array_each (launch, &profile->launches) {
        if (!is_due(check, launch))
            continue;
        /* An envelope and its contexts are one launch. */
        if (previous && previous->time == launch->time && previous->id.task == launch->id.task &&
            previous->id.stream == launch->id.stream && !(previous->flags & LAUNCH_HAS_CONTEXTS))
            continue;
        previous = launch;
        due++;
        bool after_all = launch->time > check->launched.end;
        if (launch->flags & (LAUNCH_RAN | LAUNCH_HAS_CONTEXTS) ||
            !(after_all || must_be_logged(launch)))
            continue;
        struct interval ran = extent_of(check, launch->id.stream)->launched;
        if (ran.start > ran.end && !after_all) {
            count_imbalance(&unused, launch->time);
            continue;
        }
        count_imbalance(&lost, launch->time);
        last += launch->time > ran.end;
        first += launch->time <= ran.end && launch->time < ran.start;
    }
    check->own->due_launches = due;
    due += check->rest->due_launches;
    bool at_edges = first + last == lost.count;
    bool few = lost.count <= STRAY_RECORDS ||
               (at_edges && lost.count <= FEW && lost.count * FEW_ONE_IN <= due);
    const char *cause =
        check->launched.start > check->launched.end
            ? "the log and the host's records are probably of different runs"
        : !at_edges || (first && last && !few)
            ? "records were dropped, or a slice is from another run"
        : few    ? "probably the log began late or ended early"
        : !first ? "the last slices are probably missing, or profiling stopped before the work did"
                 : "the log's first records were lost, or are from another run";
    report_imbalance(
        profile, few ? SEVERITY_NOTE : SEVERITY_WARNING, check->log, &lost, "launch",
        format_text("with no task on the device, so kernels or busy time are missing; %s", cause));
    /* Nothing marks a graph's stream in older captures. But most of a capture is no graph at rest.
     */
    bool most = unused.count > FEW && unused.count * 2 > due;
    report_imbalance(profile, most ? SEVERITY_WARNING : SEVERITY_NOTE, check->log, &unused,
                     "launch",
                     "on a stream that logged no task; a graph was not replayed, or the stream's "
                     "records were lost");
}

static void check_tasks_were_launched(struct device_check *check)
{
    struct profile *profile = check->profile;
    struct imbalance backlog = {0}, replayed = {0}, nameless = {0};
    array_each (task, &check->device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (!(launch->flags & LAUNCH_UNSEEN) || launch->flags & LAUNCH_HAS_CONTEXTS ||
            !task_runs_code(task))
            continue;
        const struct stream_extent *extent = extent_of(check, task->id.stream);
        bool has_launches = extent->first_linked != INT64_MAX;
        count_imbalance(has_launches && task->start < extent->first_linked ? &backlog
                        : !has_launches && extent->replays                 ? &replayed
                                                                           : &nameless,
                        task->start);
    }
    const char *tracks = host_stream("compact.task_track"), *folder = check->device->setup->folder;
    report_imbalance(profile, SEVERITY_NOTE, folder, &backlog, "kernel",
                     "without a launch or a name; probably queued before profiling began");
    report_imbalance(profile, SEVERITY_NOTE, folder, &replayed, "kernel",
                     "without a launch or a name; probably of a graph that was built before "
                     "profiling began");
    report_imbalance(profile, severity_by_count(&nameless), tracks, &nameless, "kernel",
                     format_text("on %s without a launch or a name; the last slices are probably "
                                 "missing, or the device's log is from another run",
                                 folder));
}

/* The two clocks disagree by up to some 100 us, and drift apart. */
static void check_task_times(struct device_check *check)
{
    enum { OFFSET_NS = 1000000, GROSS = 10, DRIFT_ONE_IN = 10000, ENOUGH_TASKS = 4 };
    struct profile *profile = check->profile;
    const struct device_setup *setup = check->device->setup;
    instant end = credible_span(&profile->setup).end;
    struct imbalance late = {0}, premature = {0}, delayed = {0};
    uint64_t linked = 0, gross = 0;
    array_each (task, &check->device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (task->start > end)
            count_imbalance(&late, task->start);
        if (launch->flags & LAUNCH_UNSEEN)
            continue;
        int64_t wait = task->start - launch->time;
        int64_t error = OFFSET_NS + MAX(0, launch->time - setup->span.start) / DRIFT_ONE_IN;
        linked++;
        gross += wait < -GROSS * error;
        if (wait < -error)
            count_imbalance(&premature, task->start);
        else if (wait > GROSS * error)
            count_imbalance(&delayed, task->start);
    }
    report_imbalance(profile, severity_by_count(&late), check->log, &late, "task",
                     "after the capture's end, so spans and idle time are wrong; a slice or a "
                     "clock file is probably from another run");
    report_imbalance(profile, gross > STRAY_RECORDS ? SEVERITY_WARNING : SEVERITY_NOTE, check->log,
                     &premature, "task",
                     "over 1 ms before the launch; the clocks disagree, or a slice is from another "
                     "run");
    check->own->prompt_tasks = linked - delayed.count;
    if (!late.count && linked >= ENOUGH_TASKS && delayed.count == linked &&
        !check->rest->prompt_tasks)
        report_imbalance(profile, SEVERITY_NOTE, check->log, &delayed, "task",
                         "and none within 10 ms of its launch; the queue was never empty, or the "
                         "clocks disagree");
}

/* Only a graph runs a launch again. Elsewhere, a second run is another run's record. */
static void check_single_runs(struct device_check *check)
{
    struct profile *profile = check->profile;
    struct imbalance again = {0};
    bool *ran = memory_zeroed(profile->launches.count, sizeof *ran), has_graphs = false;
    array_each (launch, &profile->launches)
        has_graphs |=
            !(launch->flags & LAUNCH_UNSEEN) && launch->kernel == NO_INDEX &&
            starts_with(profile_text(profile, kind_of_launch(profile, launch)->type), "MODEL_");
    array_each (task, &check->device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (ran[task->launch] && !has_graphs && launch->kernel != NO_INDEX &&
            task->id.context == NO_CONTEXT && is_due(check, launch))
            count_imbalance(&again, task->start);
        ran[task->launch] = true;
    }
    memory_release(ran);
    report_imbalance(profile, SEVERITY_NOTE, check->log, &again, "kernel",
                     "repeating an earlier one's launch, though no graph was run; launches are "
                     "missing, or a slice is from another run");
}

/* Some kinds of task are never counted, so a kind is judged by its own earlier tasks. */
static void check_counters(struct device_check *check, const struct imbalance *stray)
{
    struct profile *profile = check->profile;
    const char *file = counter_stream(profile, check->device->setup);
    struct imbalance uncounted = {0};
    struct map counted_types = {0};
    instant last_counted = NO_INSTANT;
    array_each (task, &check->device->tasks) {
        if (task->counters != NO_INDEX) {
            map_get_or_put(&counted_types, device_type_of(profile, task), 0);
            last_counted = task->start;
        } else if (task_runs_code(task) &&
                   map_get(&counted_types, device_type_of(profile, task)) != NO_INDEX) {
            const struct kernel *kernel = operator_of(profile, task);
            if (kernel && !(kernel->flags & KERNEL_COMMUNICATES))
                count_imbalance(&uncounted, task->start);
        }
    }
    map_release(&counted_types);
    bool at_end = uncounted.count && uncounted.span.end > last_counted;
    report_imbalance(profile, at_end ? severity_by_count(&uncounted) : SEVERITY_NOTE, file,
                     &uncounted, "kernel",
                     at_end ? "without counters; the last slices are probably missing"
                            : "without counters; the records were dropped");
    report_imbalance(profile, severity_by_count(stray), file, stray, "counter record",
                     "with no task; the task log lacks kernels, or one of the two is from another "
                     "run");
}

static bool has_warning_about(const struct profile *profile, const char *stream)
{
    size_t stem = strlen(stream) - 1;
    array_each (diagnostic, &profile->diagnostics)
        if (diagnostic->severity >= SEVERITY_WARNING && !strncmp(diagnostic->file, stream, stem) &&
            diagnostic->file[stem] != '*')
            return true;
    return false;
}

void balance_device(struct linker *linker, const struct device *device,
                    const struct device_records *records)
{
    struct profile *profile = linker->profile;
    struct device_check check = {.profile = profile,
                                 .device = device,
                                 .log = task_log_stream(profile, device->setup),
                                 .own = &linker->findings.sums,
                                 .rest = &linker->rest->sums,
                                 .launched = NO_SPAN};
    /* What follows from a file that is known to be broken is not said again. */
    bool log_is_sound = records->has_task_log && !has_warning_about(profile, check.log);
    measure_streams(&check);
    if (log_is_sound)
        check_launches_ran(&check);
    if (check.has_unseen_kernels && !linker->records->host_damaged)
        check_tasks_were_launched(&check);
    check_task_times(&check);
    if (check.repeats_launches)
        check_single_runs(&check);
    if (log_is_sound && !has_warning_about(profile, counter_stream(profile, device->setup)))
        check_counters(&check, &linker->counters_without_task);
    array_release(&check.streams);
    map_release(&check.extent_of_stream);
}
