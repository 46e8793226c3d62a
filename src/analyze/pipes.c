#include "analyze/pipes.h"

struct metric_plan only_pipes(const struct metric_plan *all)
{
    struct metric_plan pipes = {{0}, all->separate_cores, all->coarse_core_time};
    index_array ratios = {0};
    array_each (column, &all->columns) {
        const char *name = column->metric->name;
        if (!ends_with(name, "_time"))
            continue;
        int ratio =
            find_metric(all, column->core,
                        format_text("%.*s_ratio", (int)(strlen(name) - strlen("_time")), name));
        if (ratio < 0)
            continue;
        array_push(&pipes.columns, *column);
        array_push(&ratios, (uint32_t)ratio);
    }
    array_each (ratio, &ratios)
        array_push(&pipes.columns, all->columns.at[*ratio]);
    return pipes;
}

/* A pipe's time needs the block count. Without it, the task's duration stands for the core's. */
bool measure_busy_pipes(const struct profile *profile, const struct metric_plan *pipes,
                        const struct device *device, const struct task *task,
                        double busy[MOST_METRICS])
{
    uint32_t count = pipes->columns.count / 2;
    bool has_times = false;
    struct metric_plan times = *pipes;
    times.columns.count = count;
    if (!count || !task_metrics(profile, &times, device, task, busy))
        return false;
    for (uint32_t i = 0; i < count; i++)
        has_times |= busy[i] > 0;
    if (!has_times)
        task_metrics(profile, pipes, device, task, busy);
    for (uint32_t i = 0; i < count; i++) {
        double time = has_times ? busy[i] : busy[count + i] * (double)task->duration / PS_PER_NS;
        busy[i] = time > 0 ? time : 0;
    }
    return true;
}

const char *busiest_pipe(const struct metric_plan *plan, const double *busy)
{
    const struct metric_column *busiest = NULL;
    double longest = 0;
    for (uint32_t i = 0; busy && i < plan->columns.count / 2; i++) {
        if (busy[i] > longest) {
            busiest = &plan->columns.at[i];
            longest = busy[i];
        }
    }
    return busiest ? format_text("%s%.*s", core_prefix(plan, busiest->core),
                                 (int)(strlen(busiest->metric->name) - strlen("_time")),
                                 busiest->metric->name)
                   : NULL;
}
