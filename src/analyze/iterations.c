#include "analyze/iterations.h"

#include <assert.h>
#include <fnmatch.h>

#include "analyze/repetition.h"
#include "base/sort.h"
#include "base/words.h"

enum { MOST_SIDE_BY_SIDE = 16, SMALLEST_LAYER = 5 };

/* What inference needs of a task, packed so that its passes stay in the cache. */
struct kernel_run {
    uint32_t task;
    text_id name;
    float time;
    uint16_t stream;
};

typedef ARRAY(struct kernel_run) kernel_run_list;

static bool is_named(const struct profile *profile, const struct kernel *kernel,
                     const char *pattern)
{
    return fnmatch(pattern, profile_text(profile, kernel->name), FNM_CASEFOLD) == 0 ||
           (kernel->op_type != TEXT_NA &&
            fnmatch(pattern, profile_text(profile, kernel->op_type), FNM_CASEFOLD) == 0);
}

DEFINE_ORDER(stream_before, struct kernel_run, a->stream < b->stream)

/* Kernels that run side by side start in any order, so each such group is put in that of its
 * streams. */
static kernel_run_list list_runs(const struct profile *profile, const struct device *device,
                                 const char *pattern)
{
    kernel_run_list runs = {0};
    struct map chosen = {0};
    const char *anywhere = pattern ? format_text("*%s*", pattern) : NULL;
    uint32_t group = 0;
    instant reached = NO_INSTANT;
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel || kernel->flags & KERNEL_COMMUNICATES)
            continue;
        uint64_t key = pair_key(kernel->name, kernel->op_type);
        if (pattern && map_get(&chosen, key) == NO_INDEX)
            map_put(&chosen, key, is_named(profile, kernel, anywhere));
        if (pattern && !map_get(&chosen, key))
            continue;
        bool joins = task->start < reached && runs.count - group < MOST_SIDE_BY_SIDE;
        for (uint32_t i = group; joins && i < runs.count; i++)
            joins = runs.at[i].stream != task->id.stream;
        group = joins ? group : runs.count;
        reached = joins ? MAX(reached, task_end(task)) : task_end(task);
        array_push(&runs, (struct kernel_run){.task = array_index(&device->tasks, task),
                                              .name = kernel->name,
                                              .time = (float)task->duration,
                                              .stream = task->id.stream});
        sort_run((char *)&runs.at[group], runs.count - group, sizeof *runs.at, stream_before);
    }
    map_release(&chosen);
    return runs;
}

/* NO_INDEX if there is only one. */
static uint32_t busiest_stream(const kernel_run_list *runs)
{
    double *times = memory_zeroed(runs->count, sizeof *times);
    struct map by_stream = {0};
    uint32_t busiest = NO_INDEX;
    double most = -1;
    array_each (run, runs) {
        double time = times[map_get_or_put(&by_stream, run->stream, (uint32_t)by_stream.count)] +=
            run->time;
        busiest = time > most ? run->stream : busiest;
        most = MAX(most, time);
    }
    memory_release(times);
    return by_stream.count > 1 ? busiest : NO_INDEX;
}

struct viewpoint {
    bool tells_streams_apart;
    uint32_t only_stream; /* or NO_INDEX */
};

/* The other streams' kernels belong to the iteration during which they start. */
static void widen_to_all_streams(index_array *bounds, const index_array *places, uint32_t all)
{
    uint32_t repeats = bounds->count - 1, end = bounds->at[repeats];
    assert(repeats > 1);
    for (uint32_t i = 0; i < repeats; i++)
        bounds->at[i] = places->at[bounds->at[i]];
    uint32_t last = bounds->at[repeats - 1];
    uint32_t usual_end = last + (last - bounds->at[0] + repeats - 2) / (repeats - 1);
    uint32_t latest = end < places->count ? places->at[end] : all;
    bounds->at[repeats] = MAX(places->at[end - 1] + 1, MIN(usual_end, latest));
    if (4 * (uint64_t)(bounds->at[repeats] - bounds->at[0]) < 3 * (uint64_t)all)
        bounds->count = 0;
}

static struct repetition look_from(const kernel_run_list *runs, struct viewpoint view)
{
    uint32_t *symbols = memory_resize(NULL, runs->count, sizeof *symbols), count = 0;
    float *weights = memory_resize(NULL, runs->count, sizeof *weights);
    index_array places = {0};
    struct map known = {0};
    array_each (run, runs) {
        if (view.only_stream != NO_INDEX && run->stream != view.only_stream)
            continue;
        if (view.only_stream != NO_INDEX)
            array_push(&places, array_index(runs, run));
        uint64_t key = pair_key(run->name, view.tells_streams_apart ? run->stream : 0);
        symbols[count] = map_get_or_put(&known, key, (uint32_t)known.count);
        weights[count++] = run->time;
    }
    struct repetition found = find_repetition(&(struct sequence){
        .symbols = symbols, .weights = weights, .count = count, .alphabet = (uint32_t)known.count});
    if (found.bounds.count && places.count)
        widen_to_all_streams(&found.bounds, &places, runs->count);
    memory_release(symbols);
    memory_release(weights);
    array_release(&places);
    map_release(&known);
    return found;
}

/* Streams that run freely mix differently each time, and a program may take new ones as it goes. */
static struct repetition look_from_all_sides(const kernel_run_list *runs)
{
    struct repetition found = look_from(runs, (struct viewpoint){true, NO_INDEX});
    uint32_t busiest = found.bounds.count ? NO_INDEX : busiest_stream(runs);
    if (busiest != NO_INDEX)
        found = look_from(runs, (struct viewpoint){false, busiest});
    if (busiest != NO_INDEX && !found.bounds.count)
        found = look_from(runs, (struct viewpoint){false, NO_INDEX});
    return found;
}

static bool looks_up_embeddings(const struct profile *profile, const struct device *device,
                                const uint32_t *tasks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct kernel *kernel = operator_of(profile, &device->tasks.at[tasks[i]]);
        if (is_named(profile, kernel, "*Embedding*") || is_named(profile, kernel, "*GatherV2*"))
            return true;
    }
    return false;
}

/* The sequence alone cannot tell 24 layers from 24 iterations. But a model looks up its input's
 * embeddings once in every pass, before the layers. */
static bool is_one_pass(const struct profile *profile, const struct device *device,
                        const struct iterations *iterations)
{
    const uint32_t *tasks = iterations->kernels.at, *bounds = iterations->bounds.at;
    return kernels_in_iterations(iterations) >= SMALLEST_LAYER * count_iterations(iterations) &&
           looks_up_embeddings(profile, device, tasks, bounds[0]) &&
           !looks_up_embeddings(profile, device, tasks + bounds[0], bounds[1] - bounds[0]);
}

struct iterations find_iterations(const struct profile *profile, const struct device *device,
                                  const char *pattern)
{
    kernel_run_list runs = list_runs(profile, device, pattern);
    struct repetition found = look_from_all_sides(&runs);
    struct iterations iterations = {.bounds = found.bounds, .irregular = found.irregular};
    array_each (run, &runs)
        array_push(&iterations.kernels, run->task);
    array_release(&runs);
    if (iterations.kernels.count && iterations.bounds.count &&
        is_one_pass(profile, device, &iterations)) {
        iterations.layers = count_iterations(&iterations);
        array_release(&iterations.bounds);
    }
    return iterations;
}

/* Whether they could as well be the layers of a single pass. */
static bool may_be_layers(const struct iterations *iterations)
{
    const index_array *bounds = &iterations->bounds;
    return bounds->count && kernels_in_iterations(iterations) < iterations->kernels.count &&
           kernels_in_iterations(iterations) >= SMALLEST_LAYER * count_iterations(iterations);
}

const char *describe_iterations(const struct iterations *iterations)
{
    uint32_t count = count_iterations(iterations), all = iterations->kernels.count;
    if (iterations->layers)
        return format_text("no iterations were inferred: the %u like stretches after an embedding "
                           "are taken for the layers of one pass",
                           iterations->layers);
    if (!count)
        return format_text("no iterations were inferred: %s",
                           all ? "the sequence of kernels does not repeat as a whole"
                               : "there are no kernels");
    struct buffer text = {0};
    uint32_t before = iterations->bounds.at[0], after = all - *array_last(&iterations->bounds);
    uint32_t inside = kernels_in_iterations(iterations);
    put_format(&text, "%s of %s%s were inferred from repetition", counted(count, "iteration"),
               inside % count ? "about " : "", counted((double)inside / count, "kernel"));
    if (iterations->irregular)
        put_format(&text, ", %u of them with other kernels than usual", iterations->irregular);
    if (before || after)
        put_format(&text, "; they leave out %s before and %u after", counted(before, "kernel"),
                   after);
    if (may_be_layers(iterations))
        put_text(&text,
                 ", and if the capture is a single pass they are its layers or micro-batches");
    return buffer_text(&text);
}
