#include "analyze/stated.h"

#include <math.h>

#include "base/names.h"
#include "model/contents.h"

#define TIME_COLUMNS "duration_us,computing_us,communication_us,free_us,overlapped_us"

static struct cell *cell_to_change(struct table *table, size_t row, const char *column)
{
    return &table->cells.at[cell_named(table, row, column) - table->cells.at];
}

static void set_time(struct table *table, size_t row, const char *column, double us)
{
    *cell_to_change(table, row, column) =
        (struct cell){isnan(us) ? CELL_NONE : CELL_REAL, 3, .real = us};
}

static void set_count(struct table *table, size_t row, const char *column, int64_t count)
{
    *cell_to_change(table, row, column) =
        (struct cell){count < 0 ? CELL_NONE : CELL_INTEGER, .integer = count};
}

static void forget(struct table *table, const char *columns)
{
    name_list names = split_list(columns, ",");
    for (uint32_t row = 0; row < table_rows(table); row++)
        array_each (name, &names)
            cell_to_change(table, row, *name)->type = CELL_NONE;
}

static void set_shares(struct table *table, size_t row, const struct stated_step *step)
{
    set_time(table, row, "duration_us", step->computing + step->exposed + step->free);
    set_time(table, row, "computing_us", step->computing);
    set_time(table, row, "communication_us", step->exposed);
    set_time(table, row, "free_us", step->free);
    set_time(table, row, "overlapped_us", step->overlapped);
}

/* A kernel table shows neither the wait for a step's first kernel nor the host's work after its
 * last, so the framework's own figures are better. Returns their sum; its number is their count. */
static struct stated_step use_stated_steps(struct summary *summary, const struct device *device)
{
    struct table *own = summary->tables[SUMMARY_STEPS], *table = memory_zeroed(1, sizeof *table);
    struct stated_step sum = {0};
    struct map row_of_number = {0};
    table->name = own->name;
    table->columns = own->columns;
    for (uint32_t row = 0; row < table_rows(own); row++)
        map_put(&row_of_number, (uint64_t)cell_named(own, row, "step")->integer, row);
    array_each (step, &device->stated.steps) {
        sum.computing += step->computing;
        sum.exposed += step->exposed;
        sum.free += step->free;
        sum.overlapped += step->overlapped;
        if (step->number < 0)
            continue;
        uint32_t row = map_get(&row_of_number, (uint64_t)step->number);
        for (uint32_t i = 0; i < table->columns.count; i++)
            array_push(&table->cells,
                       row == NO_INDEX ? (struct cell){.type = CELL_NONE} : table_row(own, row)[i]);
        set_count(table, (size_t)sum.number, "step", step->number);
        set_shares(table, (size_t)sum.number++, step);
    }
    if (!sum.number)
        return sum;
    struct table *overview = summary->tables[SUMMARY_OVERVIEW];
    summary->tables[SUMMARY_STEPS] = table;
    set_count(overview, 0, "step_count", sum.number);
    set_time(overview, 0, "step_us", (sum.computing + sum.exposed + sum.free) / (double)sum.number);
    *cell_to_change(overview, 0, "step_source") =
        (struct cell){CELL_TEXT, .text = step_source_name(STEPS_OF_FRAMEWORK)};
    return sum;
}

static void use_stated_waits(struct summary *summary, const struct device *device)
{
    struct table *steps = summary->tables[SUMMARY_STEPS];
    struct map row_of_number = {0}, kept = {0};
    double whole = 0, *in_step = memory_zeroed(table_rows(steps), sizeof *in_step);
    for (uint32_t row = 0; row < table_rows(steps); row++)
        map_put(&row_of_number, (uint64_t)cell_named(steps, row, "step")->integer, row);
    array_each (collective, &device->collectives)
        map_put(&kept, collective->name, 0);
    array_each (wait, &device->stated.waits) {
        if (map_get(&kept, wait->collective) == NO_INDEX) /* outside the window */
            continue;
        uint32_t row = map_get(&row_of_number, (uint64_t)wait->step);
        whole += wait->microseconds;
        if (row != NO_INDEX)
            in_step[row] += wait->microseconds;
    }
    set_time(summary->tables[SUMMARY_OVERVIEW], 0, "waiting_us", whole);
    for (uint32_t row = 0; row < table_rows(steps); row++)
        set_time(steps, row, "waiting_us", in_step[row]);
}

static void use_stated_links(struct table *table, const struct profile *profile,
                             const struct device *device)
{
    ARRAY(struct stated_link) sums = {0};
    struct interner identities = {0};
    array_each (link, &device->stated.links) {
        const int64_t identity[] = {link->group, link->transport, link->source, link->destination};
        uint32_t index = intern(&identities, identity, sizeof identity);
        if (index >= sums.count) {
            array_push(&sums, *link);
        } else {
            sums.at[index].megabytes += link->megabytes;
            sums.at[index].milliseconds += link->milliseconds;
        }
    }
    array_each (link, &sums) {
        add_text(table, profile_text(profile, link->group));
        add_known(table, link->source);
        add_known(table, link->destination);
        add_text(table, profile_text(profile, link->transport));
        add_real(table, link->megabytes, 6);
        add_real(table, link->milliseconds, 6);
    }
}

static void use_stated_calls(struct table *table, const struct profile *profile)
{
    array_each (calls, &profile->provenance.calls) {
        add_text(table, profile_text(profile, calls->name));
        add_if_given(table, calls->level == TEXT_NA ? NULL : profile_text(profile, calls->level));
        fill_row(table);
        uint32_t row = table_rows(table) - 1;
        set_count(table, row, "count", calls->count);
        set_time(table, row, "total_us", calls->total);
        set_time(table, row, "mean_us", calls->total / (double)calls->count);
        set_time(table, row, "max_us", calls->longest);
    }
    sort_rows(table, "total_us");
}

static void settle_identity(struct table *overview, const struct profile *profile,
                            const struct device *device)
{
    if (device->stated.has_no_id || device->stated.is_of_cluster)
        forget(overview, "device");
    if (device->stated.is_of_cluster) {
        set_count(overview, 0, "rank", device->stated.rank);
        set_count(overview, 0, "stage", device->stated.stage);
    }
    if (profile->provenance.has_no_level)
        forget(overview, "level");
    if (profile->setup.chip == unknown_chip())
        forget(overview, "chip");
}

/* A file may link the profiler's own tasks to their calls, and no kernel. */
static bool knows_launches(const struct profile *profile, const struct device *device)
{
    bool has_kernels = false;
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (launch->kernel != NO_INDEX && origin_of(profile, task))
            return true;
        has_kernels |= launch->kernel != NO_INDEX;
    }
    return !has_kernels && profile_has(profile, HAS_LAUNCH_TIMES);
}

static void settle_times(struct summary *summary, const struct profile *profile,
                         const struct device *device)
{
    const struct provenance *provenance = &profile->provenance;
    struct table *overview = summary->tables[SUMMARY_OVERVIEW];
    bool has_starts = profile_has(profile, HAS_START_TIMES);
    if (!has_starts) {
        forget(overview, TIME_COLUMNS ",step_us,unexplained_us");
        forget(summary->tables[SUMMARY_STEPS], TIME_COLUMNS ",start_us");
        summary->tables[SUMMARY_GAPS]->cells.count = 0;
        summary->tables[SUMMARY_GAP_HISTOGRAM]->cells.count = 0;
    }
    if (device->stated.steps.count &&
        (!has_starts || !(profile->framework.steps.count || device->steps.count))) {
        struct stated_step sum = use_stated_steps(summary, device);
        if (provenance->has_no_tasks)
            set_shares(overview, 0, &sum);
    }
    if (provenance->has_no_tasks) {
        forget(overview, device->collectives.count ? "kernels,kernel_us"
                                                   : "kernels,kernel_us,collectives,waiting_us");
        forget(summary->tables[SUMMARY_STEPS],
               device->collectives.count ? "kernels,kernel_us" : "kernels,kernel_us,waiting_us");
    }
    if (!has_starts || provenance->has_no_span)
        forget(overview, "startup_us,teardown_us");
    if (!has_starts)
        forget(overview, "start_us,capture_us");
    if (!has_starts || !knows_launches(profile, device)) {
        forget(overview, "host_late_us,clock_offset_us,outside_free_us");
        forget(summary->tables[SUMMARY_GAPS], "host_delay_us");
        forget(summary->tables[SUMMARY_GAP_HISTOGRAM], "host_late_us");
    }
}

/* NULL if the files tell all that a summary holds. */
static const char *describe_lacks(const struct profile *profile, const struct device *device)
{
    const struct provenance *provenance = &profile->provenance;
    if (provenance->has_no_tasks)
        return device->stated.steps.count ? "Kernels and gaps are unknown: only step times and "
                                            "communication were exported here."
                                          : "Kernels, computing and idle time are unknown: only "
                                            "communication was exported here.";
    if (provenance->no_starts)
        return format_text("Overlap, idle time and gaps are unknown: %s.", provenance->no_starts);
    if (!knows_launches(profile, device))
        return "Whether the host was late is unknown: these files do not say when kernels were "
               "launched.";
    if (same_text(provenance->format, "database"))
        return "The host's delays are lower bounds: a database says only when each launch began.";
    if (provenance->timelines.count)
        return profile_has(profile, HAS_TYPES) || profile_has(profile, HAS_METRICS)
                   ? "The host's delays are lower bounds: a timeline says only when each launch "
                     "began."
                   : "Shapes and metrics are unknown, and the host's delays are lower bounds: a "
                     "timeline "
                     "describes no kernel, and says only when each launch began.";
    return NULL;
}

const char *list_source_files(const struct provenance *provenance)
{
    return provenance->files.count ? join_names(&provenance->files, ", ") : NULL;
}

void apply_provenance(struct summary *summary, const struct profile *profile,
                      const struct device *device)
{
    const struct provenance *provenance = &profile->provenance;
    struct table *overview = summary->tables[SUMMARY_OVERVIEW];
    table_add_columns(overview, "source,source_files,source_lacks");
    add_text(overview, source_name(provenance));
    add_if_given(overview, list_source_files(provenance));
    add_if_given(overview, provenance->format ? describe_lacks(profile, device) : NULL);
    if (!provenance->format)
        return;
    settle_identity(overview, profile, device);
    settle_times(summary, profile, device);
    if (!device->transfers.count && device->stated.waits.count)
        use_stated_waits(summary, device);
    if (!table_rows(summary->tables[SUMMARY_LINKS]))
        use_stated_links(summary->tables[SUMMARY_LINKS], profile, device);
    if (!profile->calls.count)
        use_stated_calls(summary->tables[SUMMARY_APIS], profile);
}
