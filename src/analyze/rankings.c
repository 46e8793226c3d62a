#include "analyze/rankings.h"

#include "analyze/kernel_types.h"
#include "analyze/pipes.h"
#include "analyze/statistics.h"
#include "base/parallel.h"

#define FIGURES "count,total_us,share_percent,mean_us,median_us,p95_us,max_us"

static void add_figures(struct table *table, const struct statistics *ranking,
                        struct statistic *entry)
{
    add_integer(table, entry->count);
    add_real(table, entry->total, 3);
    add_real(table, ranking->total > 0 ? 100 * entry->total / ranking->total : 0, 2);
    add_real(table, entry->total / entry->count, 3);
    add_real(table, statistic_quantile(entry, 0.5), 3);
    add_real(table, statistic_quantile(entry, 0.95), 3);
    add_real(table, entry->most, 3);
}

/* For each list of tensors, its shapes as a text: lists that differ only in types share one. */
static const text_id *name_shapes(const struct profile *profile, struct interner *shapes)
{
    text_id *ids = memory_zeroed(tensor_list_count(profile), sizeof *ids);
    struct buffer text = {0};
    for (tensors_id id = NO_TENSORS + 1; id < tensor_list_count(profile); id++) {
        text.size = 0;
        put_tensors(&text, &profile->texts, tensors_of(&profile->tensors, id), TENSOR_SHAPE);
        ids[id] = intern(shapes, text.at, text.size);
    }
    ids[NO_TENSORS] = NO_INDEX;
    return ids;
}

enum grouping { BY_NAME, BY_TYPE, BY_SHAPE, GROUPINGS };

/* The rows in which a kernel counts when it runs on one kind of core. */
struct rows {
    uint32_t of[GROUPINGS];
    double *busy; /* nanoseconds by pipe, or NULL */
};

struct ranked_run {
    double time;
    uint32_t rows;
} __attribute__((packed, aligned(4)));

/* What a row stands for. Its `name` is the place of this. */
struct row_subject {
    const struct kernel *kernel; /* the first */
    const char *core;
    uint32_t outside_count; /* of those that ran in no step */
    double outside_total;
    double *busy; /* nanoseconds by pipe, or NULL */
};

struct kernel_rankings {
    const struct profile *profile;
    struct statistics by[GROUPINGS];
    struct metric_plan pipes;
    struct interner shapes, words, keys;
    const text_id *shape_of;
    ARRAY(struct rows) rows;
    struct map rows_of_kernel;
    ARRAY(struct ranked_run) runs;
    ARRAY(struct row_subject) subjects;
    struct table *tables[GROUPINGS];
    double total_us;
};

static const char *type_name(const struct profile *profile, const struct kernel *kernel)
{
    const char *type = kernel_type(profile, kernel);
    return type ? type : profile_text(profile, TEXT_NA);
}

static struct rows find_rows(struct kernel_rankings *all, const struct task *task)
{
    uint32_t index = launch_of(all->profile, task)->kernel;
    const char *core_name = kernel_core(all->profile, task);
    uint32_t core = core_name ? intern_text(&all->words, core_name) : NO_INDEX;
    const struct kernel *kernel = interned(&all->profile->kernels, index);
    const char *type = type_name(all->profile, kernel);
    const uint32_t keys[GROUPINGS][4] = {
        [BY_NAME] = {BY_NAME, core, kernel->name},
        [BY_TYPE] = {BY_TYPE, core, intern_text(&all->words, type)},
        [BY_SHAPE] = {BY_SHAPE, core, kernel->name, all->shape_of[kernel->inputs]}};
    struct rows rows = {0};
    for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++) {
        uint32_t id = intern(&all->keys, keys[grouping], sizeof keys[grouping]);
        if (id == all->subjects.count)
            array_push(&all->subjects, (struct row_subject){kernel, .core = core_name});
        rows.of[grouping] =
            array_index(&all->by[grouping].rows, statistic_of(&all->by[grouping], id, 0));
    }
    return rows;
}

static void add_busy(const struct kernel_rankings *all, double **sum, const double *busy)
{
    uint32_t pipes = all->pipes.columns.count / 2;
    if (!*sum)
        *sum = memory_zeroed(pipes, sizeof **sum);
    for (uint32_t i = 0; i < pipes; i++)
        (*sum)[i] += busy[i];
}

static void add_kernels(struct kernel_rankings *all, const struct device *device)
{
    const struct profile *profile = all->profile;
    double busy[MOST_METRICS] = {0};
    array_each (task, &device->tasks) {
        if (!operator_of(profile, task))
            continue;
        uint64_t key = pair_key(launch_of(profile, task)->kernel, task_class(profile, task));
        struct rows *rows =
            map_element(&all->rows_of_kernel, key, &all->rows, find_rows(all, task));
        /* As op_summary prints it, so that sums of that file agree. */
        double time = (double)to_nanoseconds(task->duration) / NS_PER_US;
        array_push(&all->runs, (struct ranked_run){time, array_index(&all->rows, rows)});
        if (measure_busy_pipes(profile, &all->pipes, device, task, busy))
            add_busy(all, &rows->busy, busy);
        if (!step_of_task(device, task)) {
            struct row_subject *subject =
                &all->subjects.at[all->by[BY_SHAPE].rows.at[rows->of[BY_SHAPE]].name];
            subject->outside_count++;
            subject->outside_total += time;
        }
    }
}

static void count_runs(struct kernel_rankings *all, enum grouping grouping)
{
    struct statistics *ranking = &all->by[grouping];
    array_each (run, &all->runs)
        count_in(ranking, &ranking->rows.at[all->rows.at[run->rows].of[grouping]], run->time);
}

static void fill_operators(void *context, size_t grouping)
{
    struct kernel_rankings *all = context;
    struct table *table = all->tables[grouping];
    const struct profile *profile = all->profile;
    struct statistics *ranking = &all->by[grouping];
    array_each (rows, &all->rows)
        if (rows->busy)
            add_busy(all, &all->subjects.at[ranking->rows.at[rows->of[grouping]].name].busy,
                     rows->busy);
    count_runs(all, (enum grouping)grouping);
    keep_durations(ranking);
    count_runs(all, (enum grouping)grouping);
    if (grouping == BY_NAME)
        all->total_us = ranking->total;
    sort_by_total(ranking);
    array_each (entry, &ranking->rows) {
        const struct row_subject *subject = &all->subjects.at[entry->name];
        const struct kernel *kernel = subject->kernel;
        text_id shape = all->shape_of[kernel->inputs];
        add_text(table, grouping == BY_TYPE ? type_name(profile, kernel)
                                            : profile_text(profile, kernel->name));
        if (grouping == BY_SHAPE)
            add_text(table, shape == NO_INDEX ? NULL : interned(&all->shapes, shape));
        add_figures(table, ranking, entry);
        add_if_given(table, busiest_pipe(&all->pipes, subject->busy));
        memory_release(subject->busy);
        add_if_given(table, subject->core);
        if (grouping == BY_SHAPE) {
            add_integer(table, subject->outside_count);
            add_real(table, subject->outside_total, 3);
        }
        if (grouping == BY_TYPE)
            add_if_given(table, kernel->op_type != TEXT_NA     ? "record"
                                : kernel_type(profile, kernel) ? "name"
                                                               : NULL);
    }
    statistics_release(ranking);
}

struct operator_rankings rank_operators(const struct profile *profile, const struct device *device)
{
    struct operator_rankings result = {
        table_create("top_ops", "name," FIGURES ",pipe,core"),
        table_create("top_types", "name," FIGURES ",pipe,core,type_from"),
        .by_shape = table_create("top_shapes", "name,shape," FIGURES
                                               ",pipe,core,outside_steps_count,outside_steps_us")};
    struct kernel_rankings all = {.profile = profile,
                                  .pipes = only_pipes(&profile->metrics),
                                  .tables = {result.by_name, result.by_type, result.by_shape}};
    all.shape_of = name_shapes(profile, &all.shapes);
    add_kernels(&all, device);
    parallel_if_large(all.runs.count, GROUPINGS, fill_operators, &all);
    result.total_us = all.total_us;
    result.kernels = all.runs.count;
    array_release(&all.runs);
    array_each (rows, &all.rows)
        memory_release(rows->busy);
    return result;
}

struct table *rank_collectives(const struct profile *profile, const struct device *device)
{
    struct table *table = table_create("top_collectives", "name," FIGURES);
    struct statistics ranking = {0};
    struct interner types = {0};
    for (int pass = 0; pass < 2; pass++) {
        array_each (collective, &device->collectives) {
            if (!collective->fused)
                count_in(
                    &ranking,
                    statistic_of(&ranking, intern_collective_type(profile, collective, &types), 0),
                    (double)span_length(collective->span) / NS_PER_US);
        }
        if (!types.entries.at)
            return table;
        if (!pass)
            keep_durations(&ranking);
    }
    sort_by_total(&ranking);
    array_each (entry, &ranking.rows) {
        add_text(table, interned(&types, entry->name));
        add_figures(table, &ranking, entry);
    }
    statistics_release(&ranking);
    return table;
}
