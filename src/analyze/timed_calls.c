#include "analyze/timed_calls.h"

#include <math.h>

#include "analyze/iterations.h"
#include "analyze/pipes.h"
#include "analyze/populations.h"
#include "base/sort.h"
#include "base/words.h"

/* Tasks, call after call, each call's in the order of their starts. */
struct call_tasks {
    index_array tasks, bounds;
};

DEFINE_ORDER(index_before, uint32_t, *a < *b)

struct stepped_task {
    uint32_t step, task;
};

DEFINE_ORDER(step_before, struct stepped_task, a->step < b->step)

static struct call_tasks split_by_steps(const struct device *device, const index_array *kernels)
{
    ARRAY(struct stepped_task) stepped = {0};
    struct call_tasks calls = {0};
    array_each (task, kernels)
        if (step_of_task(device, &device->tasks.at[*task]))
            array_push(&stepped, (struct stepped_task){device->tasks.at[*task].step, *task});
    array_sort(&stepped, step_before);
    array_each (each, &stepped) {
        if (each == stepped.at || each->step != each[-1].step)
            array_push(&calls.bounds, calls.tasks.count);
        array_push(&calls.tasks, each->task);
    }
    if (stepped.count)
        array_push(&calls.bounds, calls.tasks.count);
    return calls;
}

/* Where nothing repeats, a step is a call, or else everything is one. Marks also know better than
 * iterations that leave much out, such as the micro-batches of a step. */
static struct call_tasks split_into_calls(const struct device *device,
                                          const struct iterations *iterations,
                                          struct timed_calls *result)
{
    uint32_t all = iterations->kernels.count;
    struct call_tasks calls = split_by_steps(device, &iterations->kernels);
    if (count_iterations(iterations) &&
        kernels_in_iterations(iterations) >= 0.9 * calls.tasks.count) {
        if (iterations->irregular || kernels_in_iterations(iterations) < all)
            array_push(&result->warnings, describe_iterations(iterations));
        return (struct call_tasks){iterations->kernels, iterations->bounds};
    }
    if (calls.bounds.count) {
        say(&result->warnings, "its kernels do not repeat as a whole, so a call is a step%s",
            calls.tasks.count < all ? format_text("; the steps leave out %s",
                                                  counted(all - calls.tasks.count, "kernel"))
                                    : "");
        return calls;
    }
    calls.tasks = iterations->kernels;
    array_push(&calls.bounds, 0);
    array_push(&calls.bounds, all);
    result->is_whole = all > 1;
    if (result->is_whole)
        say(&result->warnings, "%s, so all %u kernels are one call; --kernel selects some",
            describe_iterations(iterations), all);
    return calls;
}

/* While any of its kernels ran. Those of one stream never run at once, though the rounded times of
 * an exported file may say so. */
static double busy_us(const struct device *device, const uint32_t *tasks, uint32_t count)
{
    int64_t busy = 0;
    instant reached = NO_INSTANT;
    uint16_t last_stream = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct task *task = &device->tasks.at[tasks[i]];
        instant from = task->id.stream == last_stream && reached < task->start + NS_PER_US / 2
                           ? task->start
                           : MAX(reached, task->start);
        if (task_end(task) <= from)
            continue;
        busy = add_saturating(busy, task_end(task) - from);
        reached = task_end(task);
        last_stream = task->id.stream;
    }
    return (double)busy / NS_PER_US;
}

/* How many different sets of input shapes the calls of the usual length have. */
static uint32_t count_shapes(const struct profile *profile, const struct device *device,
                             const struct call_tasks *calls, uint32_t first)
{
    struct map shapes_of_names = {0}, seen = {0};
    uint32_t most = 0;
    for (uint32_t call = first; call + 1 < calls->bounds.count; call++) {
        uint64_t names = 0, shapes = 0;
        for (uint32_t i = calls->bounds.at[call]; i < calls->bounds.at[call + 1]; i++) {
            const struct kernel *kernel =
                operator_of(profile, &device->tasks.at[calls->tasks.at[i]]);
            names += hash_mix(kernel->name + 0xD6E8FEB86659FD93, 0x9E3779B97F4A7C15);
            shapes += hash_mix(pair_key(kernel->name, kernel->inputs) + 0xD6E8FEB86659FD93,
                               0x9E3779B97F4A7C15);
        }
        if (map_put(&seen, shapes, 0) != NO_INDEX)
            continue;
        uint32_t count = map_get_or_put(&shapes_of_names, names, 0) + 1;
        map_put(&shapes_of_names, names, count);
        most = MAX(most, count);
    }
    return most;
}

static void name_kernel_and_pipe(const struct profile *profile, const struct device *device,
                                 const uint32_t *tasks, uint32_t count, struct timed_calls *result)
{
    struct metric_plan pipes = only_pipes(&profile->metrics);
    double busy[MOST_METRICS], in_all[MOST_METRICS] = {0}, longest = -1;
    double *totals = memory_zeroed(count, sizeof *totals);
    struct map by_name = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct task *task = &device->tasks.at[tasks[i]];
        text_id name = operator_of(profile, task)->name;
        double total = totals[map_get_or_put(&by_name, name, (uint32_t)by_name.count)] +=
            (double)task->duration;
        if (total > longest)
            result->kernel = profile_text(profile, name);
        longest = MAX(longest, total);
        if (measure_busy_pipes(profile, &pipes, device, task, busy))
            for (uint32_t pipe = 0; pipe < pipes.columns.count / 2; pipe++)
                in_all[pipe] += busy[pipe];
    }
    result->pipe = busiest_pipe(&pipes, in_all);
}

struct timed_calls time_calls(const struct profile *profile, const struct device *device,
                              const char *pattern, uint64_t warmup)
{
    struct iterations iterations = find_iterations(profile, device, pattern);
    struct timed_calls result = {.us = measure_spread(NULL, 0),
                                 .kernels = iterations.kernels.count,
                                 .kernels_per_call = NAN};
    if (!result.kernels)
        return result;
    struct call_tasks calls = split_into_calls(device, &iterations, &result);
    const uint32_t *bounds = calls.bounds.at;
    double_list times = {0};
    for (uint32_t i = 0; i + 1 < calls.bounds.count; i++) {
        uint32_t *tasks = calls.tasks.at + bounds[i], count = bounds[i + 1] - bounds[i];
        sort_items(tasks, count, sizeof *tasks, index_before);
        array_push(&times, busy_us(device, tasks, count));
    }
    result.warmup = warmup == DETECT_WARMUP ? count_settling(times.at, times.count)
                                            : (uint32_t)MIN(warmup, times.count);
    uint32_t count = times.count - result.warmup, first = bounds[result.warmup];
    if (!count)
        return result;
    result.us = measure_spread(times.at + result.warmup, count);
    result.kernels_per_call = (double)(bounds[times.count] - first) / count;
    name_kernel_and_pipe(profile, device, calls.tasks.at + first, bounds[times.count] - first,
                         &result);

    const char *mixed = describe_populations(times.at + result.warmup, count);
    uint32_t shapes = count_shapes(profile, device, &calls, result.warmup);
    if (mixed || shapes > 1)
        say(&result.warnings, "the calls are not one population: %s%s%s; --step N-M selects some",
            shapes > 1 ? format_text("they have %u different inputs", shapes) : "",
            shapes > 1 && mixed ? ", and " : "", mixed ? mixed : "");
    return result;
}
