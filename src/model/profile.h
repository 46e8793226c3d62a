/* One capture, decoded and joined: flat arrays that refer to each other by index. */
#pragma once

#include "base/table.h"
#include "model/metrics.h"
#include "model/provenance.h"
#include "model/records.h"
#include "model/step.h"

struct l2_result {
    struct task_id id;
    text_id name;
    double hit_rate, victim_rate; /* NAN if the chip cannot tell */
};

/* Of the cache of address translations. */
struct tlb_result {
    struct task_id id;
    text_id name;
    double hit_rate, miss_rate; /* NAN if their events were not counted */
};

struct page_faults {
    struct task_id id;
    text_id name;
    uint64_t count;
};

struct device {
    const struct device_setup *setup;
    task_list tasks; /* by start */
    counter_list counters;
    double_list given_metrics; /* in place of counters: rows of a value for each metric column */
    bool has_counters;
    ARRAY(struct collective) collectives; /* by start */
    ARRAY(struct transfer) transfers;
    turn_phase_list turn_phases;
    struct aicpu_records aicpu;
    struct unit_reports units;
    ARRAY(struct step) steps; /* by end */
    ARRAY(struct step_phase) step_phases;
    ARRAY(struct device_mark) marks; /* by start */
    level_list frequencies;          /* MHz, from the start of the span to its end */
    ARRAY(struct l2_result) l2_results;
    ARRAY(struct tlb_result) tlb_results;
    ARRAY(struct page_faults) page_faults;
    struct cpu_profile cpus[DEVICE_CPUS];
    struct stated_figures stated;
    step_list numbered_steps;
    enum step_source step_source;
    int64_t
        clock_offset; /* estimated nanoseconds to add to its times, to compare with the host's */
    interval_list cut_computing, cut_communication; /* left out by the window; disjoint */
};

struct link_counts {
    uint64_t linked_tasks, tasks_without_launch, launches_without_task, counters_without_task;
};

/* The part of a capture that a profile has been cut down to. */
struct window {
    const char *text; /* as the user asked for it; NULL for the whole capture */
    interval_list host, device;
    bool by_step; /* it holds the work of these steps, whenever that ran */
    uint64_t first_step, last_step;
};

/* What a window left unread, and the ids in outputs still count. See call_number. */
struct unread {
    uint64_t calls, calls_before; /* in all, and before the window */
    uint64_t launches, launches_before;
    uint32_t first_added; /* launches from here on were made up for tasks, and come last */
    uint64_t before_added;
};

struct profile {
    struct setup setup;
    struct texts texts;
    diagnostic_list diagnostics;
    bool failed_read;  /* see scope_has_failed_read */
    unsigned contents; /* see contents.h */
    tally_list tallies;
    struct link_counts links;
    call_list calls; /* by start */
    call_kind_list call_kinds;
    ARRAY(struct launch) launches;
    struct interner call_sites, launch_kinds, kernels, tensors, movements, replays;
    ARRAY(struct copy) copies; /* by launch */
    mark_list marks;
    os_call_list os_calls;
    series_list series;
    struct engine_records engine;
    ccu_instruction_list ccu_instructions;
    dpu_task_list dpu_tasks;
    struct metric_plan metrics;
    ARRAY(struct device) devices;
    struct framework framework;
    struct window window;
    struct unread unread;
    struct provenance provenance;
};

static inline const char *profile_text(const struct profile *profile, text_id id)
{
    return text_of(&profile->texts, id);
}

/* The ids that outputs show: places among all of the capture's calls, or launches. -1 for no call.
 */
static inline int64_t call_number(const struct profile *profile, uint32_t call)
{
    return call == NO_INDEX ? -1 : (int64_t)(call + profile->unread.calls_before);
}

static inline int64_t launch_number(const struct profile *profile, uint32_t launch)
{
    const struct unread *unread = &profile->unread;
    return (int64_t)(launch + (launch < unread->first_added ? unread->launches_before
                                                            : unread->before_added));
}

static inline int64_t count_calls(const struct profile *profile)
{
    return (int64_t)(profile->calls.count + profile->unread.calls);
}

static inline const struct call_site *site_of(const struct profile *profile,
                                              const struct call *call)
{
    prefetch_after(call);
    return interned(&profile->call_sites, call->site);
}

static inline picoseconds call_duration(const struct profile *profile, const struct call *call)
{
    return duration_at_site(call, site_of(profile, call));
}

/* Rounded to the same instant as a record made at that tick. */
static inline instant call_end(const struct profile *profile, const struct call *call)
{
    return call->start + call_duration(profile, call) / PS_PER_NS + call->end_rounding - EXACT_END;
}

static inline const struct call_kind *kind_of_call(const struct profile *profile,
                                                   const struct call *call)
{
    return &profile->call_kinds.at[site_of(profile, call)->kind];
}

static inline const struct launch_kind *kind_of_launch(const struct profile *profile,
                                                       const struct launch *launch)
{
    prefetch_after(launch);
    return interned(&profile->launch_kinds, launch->kind);
}

static inline uint32_t add_launch_kind(struct profile *profile, struct launch_kind kind)
{
    return intern(&profile->launch_kinds, &kind, sizeof kind);
}

static inline const struct launch *launch_of(const struct profile *profile, const struct task *task)
{
    prefetch_after(task);
    prefetch_after(&profile->launches.at[task->launch]);
    return &profile->launches.at[task->launch];
}

static inline const struct replayed_tasks *replay_of_task(const struct profile *profile,
                                                          const struct task *task)
{
    return task->is_replayed ? interned(&profile->replays, task->replayed) : NULL;
}

/* The device's word for the task. */
static inline text_id device_type_of(const struct profile *profile, const struct task *task)
{
    return task->is_replayed ? replay_of_task(profile, task)->device_type : task->device_type;
}

/* The launch that set off this run: the task's own, or its graph's replay. NULL if not known. */
static inline const struct launch *origin_of(const struct profile *profile, const struct task *task)
{
    const struct replayed_tasks *replay = replay_of_task(profile, task);
    const struct launch *launch = !replay ? launch_of(profile, task)
                                  : replay->origin == NO_INDEX
                                      ? NULL
                                      : &profile->launches.at[replay->origin];
    return launch && launch->flags & LAUNCH_UNSEEN ? NULL : launch;
}

/* When the program asked for a launch, which a framework's task queue may make much later. */
static inline instant asked_at(const struct profile *profile, const struct launch *launch)
{
    const instant *queued_at = profile->framework.queued_at;
    return launch->call == NO_INDEX ? launch->time
           : queued_at && queued_at[launch->call] != NO_INSTANT
               ? queued_at[launch->call]
               : profile->calls.at[launch->call].start;
}

/* The step in which the work was launched, or NULL. */
static inline const struct numbered_step *step_of_task(const struct device *device,
                                                       const struct task *task)
{
    return task->step < device->numbered_steps.count ? &device->numbered_steps.at[task->step]
                                                     : NULL;
}

static inline const struct numbered_step *step_of_collective(const struct device *device,
                                                             const struct collective *collective)
{
    const step_list *steps = &device->numbered_steps;
    return collective->step < steps->count ? &steps->at[collective->step] : NULL;
}

/* To give a device steps: set `step_source`, list them in `numbered_steps` with NO_SPAN for what is
 * not known, put a place in that list or NO_INDEX in the `step` of each task and collective, and
 * call this. It widens each step to its work, and starts it no earlier than the last one ends. */
void settle_steps(const struct profile *profile, struct device *device);
/* Work of the other steps is left in none. */
void keep_steps(struct device *device, const bool *keeps);

/* The model with the most iterations; NO_MODEL, which eager steps have, wins over all. */
uint32_t main_model(const struct device *device);
step_list model_steps(const struct device *device, uint32_t model);

/* NULL if the launch is not a kernel's. */
static inline const struct kernel *kernel_of(const struct profile *profile,
                                             const struct launch *launch)
{
    return launch->kernel == NO_INDEX ? NULL : interned(&profile->kernels, launch->kernel);
}

/* NULL unless the task has a row in op_summary. */
static inline const struct kernel *operator_of(const struct profile *profile,
                                               const struct task *task)
{
    const struct kernel *kernel = kernel_of(profile, launch_of(profile, task));
    return kernel && !(kernel->flags & KERNEL_NOT_AN_OPERATOR) ? kernel : NULL;
}

/* Fills a value for each column of `plan`, which is the profile's or a choice of its columns. False
 * if the task has none. A value that a file left out is NAN. */
static inline bool task_metrics(const struct profile *profile, const struct metric_plan *plan,
                                const struct device *device, const struct task *task,
                                double values[MOST_METRICS])
{
    if (task->counters == NO_INDEX)
        return false;
    size_t row = (size_t)task->counters * profile->metrics.columns.count;
    if (device->given_metrics.count)
        for (uint32_t i = 0; i < plan->columns.count; i++)
            values[i] = device->given_metrics.at[row + plan->columns.at[i].place];
    else
        compute_metrics(plan, device->setup, &device->counters, task->counters,
                        kernel_of(profile, launch_of(profile, task)), values);
    return true;
}

static inline uint32_t tensor_list_count(const struct profile *profile)
{
    return MAX(profile->tensors.entries.count, NO_TENSORS + 1U);
}

static inline const struct movement *movement_of(const struct profile *profile,
                                                 const struct transfer *transfer)
{
    return interned(&profile->movements, transfer->movement);
}

/* The runtime's word for the task, or the device's where the runtime's says less. */
static inline text_id task_type(const struct profile *profile, const struct launch *launch,
                                const struct task *task)
{
    return launch->flags & (LAUNCH_UNSEEN | LAUNCH_FFTS) ? device_type_of(profile, task)
                                                         : kind_of_launch(profile, launch)->type;
}

/* The kind of core for a kernel, and task_type for anything else. */
static inline text_id task_class(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = launch_of(profile, task);
    const struct kernel *kernel = kernel_of(profile, launch);
    return kernel && kernel->task_type != TEXT_NA ? kernel->task_type
                                                  : task_type(profile, launch, task);
}

static inline text_id task_name(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = launch_of(profile, task);
    const struct kernel *kernel = kernel_of(profile, launch);
    return kernel ? kernel->name : task_type(profile, launch, task);
}

/* For a communication call, the task that it queued. */
static inline text_id call_name(const struct profile *profile, const struct call *call)
{
    const struct call_kind *kind = kind_of_call(profile, call);
    return kind->level == LEVEL_COMMUNICATION ? site_of(profile, call)->item : kind->name;
}

/* The copy that a launch made, or NULL. */
const struct copy *copy_of(const struct profile *profile, uint32_t launch);

/* The first device that ran a collective, or NULL. */
const struct device *communicating_device(const struct profile *profile);
uint32_t count_reductions(const struct device *device, const struct step *step);

/* How long the run of RDMA payloads that starts at `first` kept the wire busy. An RDMA send only
 * rings a doorbell: its time shows in the handshake after it, which ends the run. */
struct payload_run {
    uint32_t payloads;
    uint32_t transfers; /* with the handshake; 0 if the plane ends before it does */
    uint64_t bytes;
    int64_t nanoseconds;
};

struct payload_run measure_payload_run(const struct profile *profile, const struct device *device,
                                       const struct transfer *first);

/* A task or a collective at the end of a flow from the host. */
struct launched {
    struct interval span;
    uint32_t call, index; /* among the device's tasks, or its collectives */
    bool is_collective;
};

typedef ARRAY(struct launched) launched_list;

/* A collective stands for its tasks. */
launched_list list_launched(const struct profile *profile, const struct device *device);

/* Whether the timeline draws an arrow to the launch's tasks. */
static inline bool ends_flow(const struct profile *profile, const struct launch *launch)
{
    return launch->kernel != NO_INDEX || launch->flags & LAUNCH_COPY ||
           (launch->call != NO_INDEX &&
            kind_of_call(profile, &profile->calls.at[launch->call])->orders_streams);
}
