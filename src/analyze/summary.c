#include "analyze/summary.h"

#include <math.h>

#include "analyze/attribution/attribution.h"
#include "analyze/calls.h"
#include "analyze/description.h"
#include "analyze/exchanges.h"
#include "analyze/gaps.h"
#include "analyze/inferred_steps.h"
#include "analyze/rankings.h"
#include "analyze/steps.h"
#include "base/parallel.h"

#define SHARE_COLUMNS "duration_us,computing_us,communication_us,free_us,overlapped_us,waiting_us"

/* The communication is that which computing does not hide. All are nanoseconds. */
static void add_shares(struct table *table, const int64_t times[ACTIVITIES], double waited)
{
    add_duration(table, times[COMPUTING] + times[EXPOSED_COMMUNICATION] + times[FREE]);
    add_duration(table, times[COMPUTING]);
    add_duration(table, times[EXPOSED_COMMUNICATION]);
    add_duration(table, times[FREE]);
    add_duration(table, times[COMMUNICATING] - times[EXPOSED_COMMUNICATION]);
    add_real(table, waited / NS_PER_US, 3);
}

static int64_t length_in_window(const struct window *window, struct interval span)
{
    return span.start >= span.end ? 0
           : window->text         ? set_length_within(&window->device, span)
                                  : span_length(span);
}

/* A step also holds the idle time before the device's first work, and after its last. */
static int64_t idle_in(const struct profile *profile, const struct device *device,
                       const struct work_span *work, struct interval span)
{
    struct interval edges[] = {{span.start, MIN(span.end, work->span.start)},
                               {MAX(span.start, MAX(work->span.start, work->span.end)), span.end}};
    int64_t idle = set_length_within(&work->overlap.sets[FREE], span);
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        int64_t length = length_in_window(&profile->window, edges[i]);
        if (length && profile->window.by_step)
            length -= set_length_within(&device->cut_computing, edges[i]) +
                      set_length_within(&device->cut_communication, edges[i]);
        idle += MAX(length, 0);
    }
    return idle;
}

struct step_kernels {
    uint32_t count;
    int64_t nanoseconds;
};

static struct step_kernels *count_step_kernels(const struct profile *profile,
                                               const struct device *device)
{
    const step_list *steps = &device->numbered_steps;
    struct step_kernels *kernels = memory_zeroed(steps->count, sizeof *kernels);
    for (uint32_t i = 0; steps->count && i < device->tasks.count; i++) {
        const struct task *task = &device->tasks.at[i];
        if (task->step >= steps->count || !operator_of(profile, task))
            continue;
        kernels[task->step].count++;
        kernels[task->step].nanoseconds += to_nanoseconds(task->duration);
    }
    return kernels;
}

static struct table *list_steps(const step_list *steps, const struct step_work *works,
                                const struct step_kernels *kernels, const double *waited)
{
    struct table *table =
        table_create("steps", "step," SHARE_COLUMNS ",start_us,kernels,kernel_us");
    for (uint32_t i = 0; i < steps->count; i++) {
        add_integer(table, (int64_t)steps->at[i].number);
        add_shares(table, works[i].activities, waited[i]);
        add_instant(table, steps->at[i].span.start);
        add_integer(table, kernels[i].count);
        add_duration(table, kernels[i].nanoseconds);
    }
    return table;
}

static void add_outside(struct table *table, const struct profile *profile,
                        const struct work_span *work)
{
    struct interval whole = profile->setup.span;
    struct interval edges[] = {{whole.start, work->span.start}, {work->span.end, whole.end}};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        if (work->span.start > work->span.end)
            add_none(table);
        else
            add_duration(table, length_in_window(&profile->window, edges[i]));
    }
    add_duration(table, work->free_outside);
}

static struct table *list_gaps(const struct profile *profile, const struct device *device,
                               const gap_list *gaps)
{
    struct table *table =
        table_create("gaps", "duration_us,cause,host_delay_us,next_task,offset_us,start_us");
    array_each (gap, gaps) {
        add_duration(table, span_length(gap->span));
        add_text(table, gap_cause_name(gap->cause));
        add_duration(table, gap->host_delay);
        if (gap->next_task == NO_INDEX)
            add_none(table);
        else
            add_text(table,
                     profile_text(profile, task_name(profile, &device->tasks.at[gap->next_task])));
        add_duration(table, gap->span.start - profile->setup.span.start);
        add_instant(table, gap->span.start);
    }
    return table;
}

static void add_identity(struct table *table, const struct profile *profile,
                         const struct device *device, const char *path)
{
    const struct setup *setup = &profile->setup;
    add_text(table, path);
    add_text(table, status_name(&profile->diagnostics));
    add_if_given(table, setup->host_name);
    add_known(table, device ? (int64_t)device->setup->id : -1);
    add_text(table, setup->chip->product);
    add_integer(table, !setup->level0);
    add_known(table, setup->placement.stage);
    add_known(table, setup->placement.world_size);
    add_if_given(table, profile->window.text);
}

/* What tells one run from another. */
static void add_process(struct table *table, const struct setup *setup)
{
    add_known(table, setup->pid ? (int64_t)setup->pid : -1);
    if (setup->span.start > 0 && setup->span.start <= setup->span.end) {
        add_instant(table, setup->span.start);
        add_duration(table, span_length(setup->span));
    } else {
        add_none(table);
        add_none(table);
    }
}

/* The parts are worked out side by side. */
struct parts {
    const struct profile *profile;
    const struct device *device;
    size_t most_gaps;
    struct work_span work;
    struct step_work *step_works;
    struct step_kernels *step_kernels;
    struct operator_rankings operators;
    struct exchanges exchanges;
    struct table *gaps, *gap_histogram, *calls, *collectives;
    int64_t times[ACTIVITIES], host_late, unexplained;
};

enum part { PART_OPERATORS, PART_GAPS, PART_CALLS, PART_COMMUNICATION, PART_STEP_KERNELS, PARTS };

/* There may be one for every kernel, so they are not kept. */
static void survey_gaps(struct parts *parts)
{
    struct gap_histogram histogram = {0};
    struct longest_gaps longest = {.most = parts->most_gaps};
    uint32_t next = 0;
    array_each (span, &parts->work.overlap.sets[FREE]) {
        struct gap gap = explain_gap(parts->profile, parts->device, *span, &next);
        count_gap(&histogram, &gap);
        offer_gap(&longest, &gap);
        parts->host_late += gap.host_delay;
        parts->unexplained += gap.cause == GAP_UNKNOWN ? span_length(gap.span) : 0;
    }
    gap_list gaps = settle_longest_gaps(&longest);
    parts->gap_histogram = list_gaps_by_length(&histogram);
    parts->gaps = list_gaps(parts->profile, parts->device, &gaps);
    array_release(&gaps);
}

static void work_out(void *context, size_t part)
{
    struct parts *parts = context;
    const struct profile *profile = parts->profile;
    const struct device *device = parts->device;
    if (part == PART_OPERATORS) {
        parts->operators = rank_operators(profile, device);
    } else if (part == PART_GAPS) {
        parts->work = measure_work(profile, device);
        survey_gaps(parts);
        parts->step_works = measure_step_work(profile, device, &parts->work.overlap);
        for (uint32_t i = 0; i < device->numbered_steps.count; i++)
            parts->step_works[i].activities[FREE] =
                idle_in(profile, device, &parts->work, device->numbered_steps.at[i].span);
        for (enum activity activity = 0; activity < ACTIVITIES; activity++) {
            parts->times[activity] =
                set_length_within(&parts->work.overlap.sets[activity], ALL_TIME);
            array_release(&parts->work.overlap.sets[activity]);
        }
    } else if (part == PART_STEP_KERNELS) {
        parts->step_kernels = count_step_kernels(profile, device);
    } else if (part == PART_CALLS) {
        parts->calls = rank_calls(profile);
    } else {
        parts->exchanges = measure_exchanges(profile, device);
        parts->collectives = rank_collectives(profile, device);
    }
}

static struct summary summarize_device(const struct profile *profile, struct device *given,
                                       const char *path, size_t most_gaps)
{
    const struct device *device = given ? given : &(struct device){0};
    const char *step_note = given ? infer_steps(profile, given) : NULL;
    step_list steps = device->numbered_steps;
    struct parts parts = {profile, device, .most_gaps = most_gaps};
    parallel_if_large((size_t)device->tasks.count + profile->calls.count, PARTS, work_out, &parts);
    struct operator_rankings operators = parts.operators;
    struct exchanges exchanges = parts.exchanges;
    struct table *overview = table_create(
        "captures",
        "rank,kernels,kernel_us,collectives,step_count,step_us," SHARE_COLUMNS
        ",host_late_us,path,status,host,device,chip,level,stage,world_size,window,"
        "startup_us,teardown_us,outside_free_us,clock_offset_us,step_source,unexplained_us,"
        "step_note,pid,start_us,capture_us");
    struct table *step_table =
        list_steps(&steps, parts.step_works, parts.step_kernels, exchanges.waited_in_step);
    memory_release(parts.step_works);
    memory_release(parts.step_kernels);
    double in_steps = 0;
    for (uint32_t i = 0; i < steps.count; i++)
        in_steps += cell_number(cell_named(step_table, i, "duration_us"));

    add_known(overview, profile->setup.rank);
    add_integer(overview, operators.kernels);
    add_real(overview, operators.total_us, 3);
    add_integer(overview, device->collectives.count);
    add_integer(overview, steps.count);
    add_real(overview, steps.count ? in_steps / steps.count : NAN, 3);
    add_shares(overview, parts.times, exchanges.waited);
    add_duration(overview, parts.host_late);
    add_identity(overview, profile, given, path);
    add_outside(overview, profile, &parts.work);
    add_duration(overview, device->clock_offset);
    add_if_given(overview, step_source_name(device->step_source));
    add_duration(overview, parts.unexplained);
    add_if_given(overview, step_note);
    add_process(overview, &profile->setup);
    struct summary summary = {
        .tables = {overview, step_table, operators.by_name, operators.by_type, operators.by_shape,
                   parts.calls, parts.collectives, parts.gaps, exchanges.groups, exchanges.arrivals,
                   exchanges.links, describe_diagnostics(&profile->diagnostics),
                   [SUMMARY_GAP_HISTOGRAM] = parts.gap_histogram}};
    begin_attribution(&summary);
    return summary;
}

summary_list summarize(const struct profile *profile, const char *path, size_t most_gaps)
{
    summary_list summaries = {0};
    array_each (device, &profile->devices)
        array_push(&summaries, summarize_device(profile, device, path, most_gaps));
    if (!summaries.count)
        array_push(&summaries, summarize_device(profile, NULL, path, most_gaps));
    return summaries;
}
