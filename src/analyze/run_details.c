#include "analyze/run_details.h"

#include <math.h>

#define LAUNCHER_COLUMNS "slice,call,call_offset_us,operator,operator_offset_us,module,line"

struct describing {
    const struct profile *profile;
    const struct device *device;
    const struct callers *callers;
    struct table *table;
};

static void add_host_time(const struct describing *job, instant time)
{
    add_duration(job->table, time - job->device->clock_offset - job->profile->setup.span.start);
}

static void add_launcher(const struct describing *job, uint32_t call)
{
    const struct profile *profile = job->profile;
    uint32_t op = operator_of_call(&profile->framework, call);
    if (call == NO_INDEX) {
        add_none(job->table);
        add_none(job->table);
    } else {
        add_text(job->table, profile_text(profile, call_name(profile, &profile->calls.at[call])));
        add_host_time(job, profile->calls.at[call].start);
    }
    uint32_t known_as = op == NO_INDEX ? op : program_operator(profile, op);
    add_text(job->table, operator_name(profile, known_as));
    if (op == NO_INDEX)
        add_none(job->table);
    else
        add_host_time(job, profile->framework.operators.at[known_as].span.start);
    add_text(job->table, module_of_operator(profile, job->callers, op));
    add_text(job->table, line_of_operator(job->callers, op));
}

static void add_metric_columns(struct table *table, const struct metric_plan *plan)
{
    array_each (column, &plan->columns)
        array_push(&table->columns,
                   format_text("%s%s%s", core_prefix(plan, column->core), column->metric->name,
                               UNIT_SUFFIXES[column->metric->unit]));
}

static void add_kernel(const struct describing *job, const struct task *task)
{
    const struct metric_plan *plan = &job->profile->metrics;
    const struct launch *origin = origin_of(job->profile, task);
    double values[MOST_METRICS];
    add_launcher(job, origin ? origin->call : NO_INDEX);
    bool is_measured = task_metrics(job->profile, plan, job->device, task, values);
    for (uint32_t i = 0; i < plan->columns.count; i++) {
        enum metric_unit unit = plan->columns.at[i].metric->unit;
        add_real(job->table,
                 is_measured ? values[i] / (unit == UNIT_NANOSECONDS ? NS_PER_US : 1) : NAN,
                 unit == UNIT_COUNT ? 0 : 3);
    }
}

static void add_collective(const struct describing *job, const struct collective *collective)
{
    add_launcher(job, collective->call);
    add_text(job->table, profile_text(job->profile, collective->name));
    add_known(job->table, collective->ranks ? (int64_t)collective->ranks : -1);
    add_known(job->table, collective->request.count ? (int64_t)collective->request.count : -1);
}

struct table *describe_runs(const struct profile *profile, const struct device *device,
                            const struct callers *callers, enum track_kind kind,
                            const slice_list *slices, const index_array *places)
{
    struct describing job = {.profile = profile,
                             .device = device,
                             .callers = callers,
                             .table = table_create("runs", LAUNCHER_COLUMNS)};
    if (kind == TRACK_KERNELS)
        add_metric_columns(job.table, &profile->metrics);
    else
        table_add_columns(job.table, "collective,ranks,elements");
    array_each (place, places) {
        uint32_t source = slices->at[*place].source;
        add_integer(job.table, *place);
        if (kind == TRACK_KERNELS)
            add_kernel(&job, &device->tasks.at[source]);
        else
            add_collective(&job, &device->collectives.at[source]);
    }
    return job.table;
}
