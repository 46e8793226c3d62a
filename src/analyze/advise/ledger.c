#include "analyze/advise/ledger.h"

#include <math.h>

#include "base/sort.h"
#include "model/contents.h"

enum {
    SHORTEST_GAP_NS = 2000, /* a device may need that long between two queued kernels */
    STREAMS = UINT16_MAX + 1,
    BENCHMARK_NAMES = 3,
    LEAST_KERNELS_OF_STEP = 5,
    LEAST_KERNELS_OF_PROGRAM = 16,
};

static interval_list set_intersection(const interval_list *a, const interval_list *b)
{
    interval_list outside = set_difference(a, b), both = set_difference(a, &outside);
    array_release(&outside);
    return both;
}

static interval_list in_window(const struct profile *profile, const interval_list *set)
{
    return set_intersection(set, profile->window.text ? &profile->window.device
                                                      : &(interval_list){&ALL_TIME, 1, 1});
}

static bool is_work(const struct profile *profile, const struct task *task)
{
    return is_computing(profile, task) && operator_of(profile, task);
}

/* Returns how many the stream with most kernels has; that one comes first. */
static uint32_t list_runs(struct ledger *ledger)
{
    const struct profile *profile = ledger->profile;
    const task_list *tasks = &ledger->device->tasks;
    uint32_t *places = memory_zeroed(STREAMS, sizeof *places), total = 0, main = 0;
    ARRAY(enum role) roles = {0};
    struct map of_name = {0};
    array_each (task, tasks)
        if (is_work(profile, task) && ++places[task->id.stream] > places[main])
            main = task->id.stream;
    uint32_t on_main = places[main];
    for (uint32_t i = 0; i < STREAMS; i++) {
        uint32_t *place = &places[(main + i) % STREAMS], count = *place;
        *place = total;
        total += count;
    }
    ledger->runs.at = memory_zeroed(total, sizeof *ledger->runs.at);
    ledger->runs.count = ledger->runs.capacity = total;
    array_each (task, tasks) {
        if (!is_work(profile, task))
            continue;
        uint32_t kernel = launch_of(profile, task)->kernel;
        const struct kernel *named = interned(&profile->kernels, kernel);
        enum role role = *map_element(&of_name, pair_key(named->name, named->op_type), &roles,
                                      role_of_kernel(profile, named));
        ledger->roles |= role;
        ledger->kernel_time += (double)task->duration / PS_PER_NS;
        ledger->knows_launches = ledger->knows_launches || origin_of(profile, task);
        ledger->runs.at[places[task->id.stream]++] =
            (struct ledger_run){array_index(tasks, task), kernel, role, .stream = task->id.stream};
    }
    memory_release(places);
    array_release(&roles);
    map_release(&of_name);
    return on_main;
}

DEFINE_ORDER(ran_first, struct ledger_run *, (*a)->task < (*b)->task)

/* Where kernels overlap, the time is the main stream's, and then that of whichever began first. */
static void share_computing(struct ledger *ledger, uint32_t on_main)
{
    ARRAY(struct ledger_run *) aside = {0};
    interval_list main = {0};
    instant reached = NO_INSTANT;
    array_each (run, &ledger->runs) {
        if (array_index(&ledger->runs, run) >= on_main) {
            array_push(&aside, run);
            continue;
        }
        const struct task *task = task_of_run(ledger, run);
        struct interval own =
            not_yet_covered(&reached, (struct interval){task->start, task_end(task)});
        run->unclaimed = (double)set_length_within(&ledger->counted, own);
        if (on_main < ledger->runs.count)
            extend_set(&main, own);
    }
    interval_list rest = set_difference(&ledger->counted, &main);
    array_sort(&aside, ran_first);
    reached = NO_INSTANT;
    array_each (run, &aside) {
        const struct task *task = task_of_run(ledger, *run);
        (*run)->unclaimed = (double)set_length_within(
            &rest, not_yet_covered(&reached, (struct interval){task->start, task_end(task)}));
    }
    array_release(&aside);
    array_release(&main);
    array_release(&rest);
}

static void share_communication(struct ledger *ledger, const interval_list *exposed)
{
    interval_list in_steps = set_intersection(exposed, &ledger->counted);
    instant reached = NO_INSTANT;
    array_each (collective, &ledger->device->collectives) {
        struct interval own = not_yet_covered(&reached, collective->span);
        array_push(&ledger->collectives,
                   (struct collective_run){collective, (double)set_length_within(exposed, own),
                                           (double)set_length_within(&in_steps, own)});
    }
    array_release(&in_steps);
}

DEFINE_ORDER(gap_before, struct gap, a->span.start < b->span.start)

/* A step also holds the wait for the device's first work, and the time after its last. */
static void find_idle_time(struct ledger *ledger, struct work_span *work)
{
    const struct device *device = ledger->device;
    interval_list *between = &work->overlap.sets[FREE];
    array_keep(span, between, span_length(*span) >= SHORTEST_GAP_NS);
    ledger->gaps = find_gaps(ledger->profile, device, &work->overlap);
    array_sort(&ledger->gaps, gap_before);
    interval_list edges = set_difference(&ledger->counted, &(interval_list){&work->span, 1, 1});
    interval_list cut = set_union(&device->cut_computing, &device->cut_communication);
    edges = set_difference(&edges, &cut);
    ledger->idle = set_union(between, &edges);
}

static void share_time(struct ledger *ledger, uint32_t on_main)
{
    struct work_span work = measure_work(ledger->profile, ledger->device);
    interval_list steps = {0};
    if (work.span.start > work.span.end)
        return;
    array_each (step, &ledger->device->numbered_steps)
        if (step->span.start < step->span.end)
            extend_set(&steps, step->span);
    if (!steps.count)
        array_push(&steps, work.span);
    ledger->counted = in_window(ledger->profile, &steps);
    ledger->counted_time = (double)set_length_within(&ledger->counted, ALL_TIME);
    share_computing(ledger, on_main);
    share_communication(ledger, &work.overlap.sets[EXPOSED_COMMUNICATION]);
    find_idle_time(ledger, &work);
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        array_release(&work.overlap.sets[activity]);
}

/* Without start times, a step is its kernels, end to end. */
static void share_durations(struct ledger *ledger)
{
    const struct device *device = ledger->device;
    array_each (run, &ledger->runs)
        if (!device->numbered_steps.count || step_of_task(device, task_of_run(ledger, run)))
            ledger->counted_time += run->unclaimed = time_of_run(ledger, run);
}

DEFINE_ORDER(more_often, uint32_t, *a > *b)

/* The profile still describes the kernels that its window leaves out. */
static bool is_cut_from_program(const struct profile *profile)
{
    struct map names = {0};
    for (uint32_t i = 0; profile->window.text && i < profile->kernels.entries.count; i++)
        map_put(&names, ((const struct kernel *)interned(&profile->kernels, i))->name, 0);
    return names.count > 2 * (size_t)BENCHMARK_NAMES;
}

/* A few kernels, or the same few over and over: whoever runs that is timing them. */
static bool is_benchmark(const struct ledger *ledger)
{
    const struct device *device = ledger->device;
    uint32_t kernels = ledger->runs.count, commonest = 0;
    bool has_marks = device->numbered_steps.count && device->step_source != STEPS_INFERRED;
    if (device->collectives.count || !kernels || is_cut_from_program(ledger->profile) ||
        (has_marks && kernels / ledger->steps >= LEAST_KERNELS_OF_STEP))
        return false;
    if (kernels < LEAST_KERNELS_OF_PROGRAM && !has_marks)
        return true;
    index_array counts = {0};
    struct map of_name = {0};
    array_each (run, &ledger->runs)
        ++*map_element(&of_name, kernel_of_run(ledger, run)->name, &counts, 0);
    array_sort(&counts, more_often);
    for (uint32_t i = 0; i < MIN(counts.count, BENCHMARK_NAMES); i++)
        commonest += counts.at[i];
    return commonest >= 0.9 * kernels;
}

struct ledger open_ledger(const struct profile *profile, const struct device *device,
                          struct given_peaks given)
{
    struct ledger ledger = {profile, device, peaks_of(profile, device, given),
                            .steps = MAX(device->numbered_steps.count, 1)};
    ledger.costs = memory_zeroed(profile->kernels.entries.count, sizeof *ledger.costs);
    uint32_t on_main = list_runs(&ledger);
    if (profile_has(profile, HAS_START_TIMES))
        share_time(&ledger, on_main);
    else
        share_durations(&ledger);
    array_each (run, &ledger.runs)
        ledger.counted_kernel_time += run->unclaimed;
    ledger.is_benchmark = is_benchmark(&ledger);
    return ledger;
}

void close_ledger(struct ledger *ledger)
{
    memory_release(ledger->costs);
    array_release(&ledger->runs);
    array_release(&ledger->collectives);
    array_release(&ledger->idle);
    array_release(&ledger->gaps);
}

void count_case(struct tally *tally, struct interval span, double time)
{
    tally->time += time;
    if (!tally->count++ || time > tally->largest) {
        tally->largest = time;
        tally->look = span;
    }
}

void claim_runs(const struct ledger *ledger, struct tally *tally, struct ledger_run *first,
                struct ledger_run *last, const struct ledger_run *kept, double share)
{
    const step_list *steps = &ledger->device->numbered_steps;
    bool is_later = steps->count && task_of_run(ledger, first)->start >= steps->at->span.end;
    double time = 0;
    for (struct ledger_run *run = first; run <= last; run++) {
        double saving = run == kept ? 0 : run->unclaimed * share;
        time += time_of_run(ledger, run);
        tally->saving += saving;
        tally->later_saving += is_later ? saving : 0;
        run->unclaimed -= saving;
        run->is_taken = true;
    }
    count_case(
        tally,
        (struct interval){task_of_run(ledger, first)->start, task_end(task_of_run(ledger, last))},
        time);
}

DEFINE_ORDER(starts_first, struct interval, a->start < b->start)

void claim_idle(struct ledger *ledger, struct tally *tally, interval_list *spans)
{
    interval_list set = {0};
    instant reached = NO_INSTANT;
    if (!spans->count)
        return;
    array_sort(spans, starts_first);
    array_each (span, spans) {
        struct interval own = not_yet_covered(&reached, *span);
        int64_t idle = set_length_within(&ledger->idle, own);
        if (idle <= 0)
            continue;
        count_case(tally, *span, (double)idle);
        extend_set(&set, own);
    }
    interval_list rest = set_difference(&ledger->idle, &set);
    interval_list claimed = set_difference(&ledger->idle, &rest);
    interval_list saved = set_intersection(&claimed, &ledger->counted);
    const step_list *steps = &ledger->device->numbered_steps;
    tally->saving += (double)set_length_within(&saved, ALL_TIME);
    if (steps->count)
        tally->later_saving +=
            (double)set_length_within(&saved, (struct interval){steps->at->span.end, INT64_MAX});
    array_release(&ledger->idle);
    ledger->idle = rest;
    array_release(&set);
    array_release(&claimed);
    array_release(&saved);
    array_release(spans);
}

void claim_exposed(struct tally *tally, struct collective_run *run, double most)
{
    double time = fmin(run->exposed, most), saving = fmin(run->unclaimed, time);
    if (!(time > 0))
        return;
    count_case(tally, run->collective->span, time);
    tally->saving += saving;
    run->exposed -= time;
    run->unclaimed -= saving;
}
