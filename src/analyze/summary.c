#include "analyze/summary.h"

#include <math.h>

#include "analyze/description.h"
#include "analyze/exchanges.h"
#include "analyze/gaps.h"
#include "analyze/rankings.h"
#include "base/parallel.h"

#define SHARE_COLUMNS "duration_us,computing_us,communication_us,free_us,overlapped_us,waiting_us"

/* The communication is that which computing does not hide. `waited` is nanoseconds. */
static void add_shares(struct table *table, const struct overlap *overlap, struct interval span,
                       int64_t length, double waited)
{
    int64_t computing = set_length_within(&overlap->sets[COMPUTING], span);
    int64_t exposed = set_length_within(&overlap->sets[EXPOSED_COMMUNICATION], span);
    length = MAX(length, computing + exposed + set_length_within(&overlap->sets[FREE], span));
    add_duration(table, length);
    add_duration(table, computing);
    add_duration(table, exposed);
    add_duration(table, length - computing - exposed);
    add_duration(table, set_length_within(&overlap->sets[COMMUNICATING], span) - exposed);
    add_real(table, waited / NS_PER_US, 3);
}

static struct table *list_steps(const struct window *window, const step_list *steps,
                                const struct overlap *overlap, const double *waited)
{
    struct table *table = table_create("steps", "step," SHARE_COLUMNS ",start_us");
    for (uint32_t i = 0; i < steps->count; i++) {
        add_integer(table, (int64_t)steps->at[i].number);
        struct interval span = steps->at[i].span;
        add_shares(table, overlap, span,
                   window->text ? set_length_within(&window->device, span) : span_length(span),
                   waited[i]);
        add_instant(table, steps->at[i].span.start);
    }
    return table;
}

static struct table *list_gaps(const struct profile *profile, const struct device *device,
                               const gap_list *gaps, size_t most)
{
    struct table *table =
        table_create("gaps", "duration_us,cause,host_delay_us,next_task,offset_us,start_us");
    for (uint32_t i = 0; i < MIN(gaps->count, most); i++) {
        const struct gap *gap = &gaps->at[i];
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

/* The parts are worked out side by side. */
struct parts {
    const struct profile *profile;
    const struct device *device;
    step_list steps;
    size_t most_gaps;
    struct overlap overlap;
    struct operator_rankings operators;
    struct exchanges exchanges;
    struct table *gaps, *calls, *collectives;
    int64_t host_late;
};

enum part { PART_OPERATORS, PART_GAPS, PART_CALLS, PART_COMMUNICATION, PARTS };

static void work_out(void *context, size_t part)
{
    struct parts *parts = context;
    const struct profile *profile = parts->profile;
    const struct device *device = parts->device;
    if (part == PART_OPERATORS) {
        parts->operators = rank_operators(profile, device);
    } else if (part == PART_GAPS) {
        parts->overlap = measure_overlap(profile, device);
        gap_list gaps = find_gaps(profile, device, &parts->overlap);
        parts->gaps = list_gaps(profile, device, &gaps, parts->most_gaps);
        array_each (gap, &gaps)
            parts->host_late += gap->host_delay;
        array_release(&gaps);
    } else if (part == PART_CALLS) {
        parts->calls = rank_calls(profile);
    } else {
        parts->exchanges = measure_exchanges(profile, device, &parts->steps);
        parts->collectives = rank_collectives(profile, device);
    }
}

static struct summary summarize_device(const struct profile *profile, const struct device *given,
                                       const char *path, size_t most_gaps)
{
    const struct device *device = given ? given : &(struct device){0};
    step_list steps = whole_steps(profile, device);
    struct parts parts = {profile, device, steps, .most_gaps = most_gaps};
    parallel_for(PARTS, work_out, &parts);
    struct operator_rankings operators = parts.operators;
    struct exchanges exchanges = parts.exchanges;
    struct table *overview = table_create(
        "captures", "rank,kernels,kernel_us,collectives,step_count,step_us," SHARE_COLUMNS
                    ",host_late_us,path,status,host,device,chip,level,stage,world_size,window");
    struct table *step_table =
        list_steps(&profile->window, &steps, &parts.overlap, exchanges.waited_in_step);
    double in_steps = 0;

    for (uint32_t i = 0; i < steps.count; i++)
        in_steps += cell_number(cell_named(step_table, i, "duration_us"));

    add_known(overview, profile->setup.rank);
    add_integer(overview, operators.kernels);
    add_real(overview, operators.total_us, 3);
    add_integer(overview, device->collectives.count);
    add_integer(overview, steps.count);
    add_real(overview, steps.count ? in_steps / steps.count : NAN, 3);
    add_shares(overview, &parts.overlap, ALL_TIME, 0, exchanges.waited);
    add_duration(overview, parts.host_late);
    add_identity(overview, profile, given, path);
    return (struct summary){{overview, step_table, operators.by_name, operators.by_type,
                             operators.by_shape, parts.calls, parts.collectives, parts.gaps,
                             exchanges.groups, exchanges.arrivals, exchanges.links,
                             describe_diagnostics(&profile->diagnostics)}};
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
