#include "analyze/rankings.h"

#include "analyze/kernel_types.h"
#include "analyze/pipes.h"
#include "base/sort.h"

#define FIGURES "count,total_us,share_percent,mean_us,median_us,p95_us,max_us"

struct entry {
    uint64_t key;
    uint32_t first_item; /* for the texts that are not in the key */
    const char *core;
    uint32_t count, filled;
    double total, longest;
    uint32_t outside_count; /* of those that ran in no step */
    double outside_total;
    double *durations;
    double *busy; /* nanoseconds by pipe, or NULL */
};

/* Durations are added twice: once to count them, and after make_room to keep them. */
struct ranking {
    ARRAY(struct entry) entries;
    struct map by_key;
    double total, *room;
};

static struct entry *entry_for(struct ranking *ranking, uint64_t key, uint32_t item)
{
    return map_element(&ranking->by_key, key, &ranking->entries,
                       (struct entry){key, .first_item = item});
}

static inline void add_duration_to(struct ranking *ranking, struct entry *entry, double time)
{
    if (entry->durations) {
        entry->durations[entry->filled++] = time;
        return;
    }
    entry->count++;
    entry->total += time;
    entry->longest = MAX(entry->longest, time);
    ranking->total += time;
}

static void make_room(struct ranking *ranking)
{
    size_t count = 0;
    array_each (entry, &ranking->entries)
        count += entry->count;
    double *room = ranking->room = memory_resize(NULL, count, sizeof *room);
    array_each (entry, &ranking->entries) {
        entry->durations = room;
        room += entry->count;
    }
}

DEFINE_ORDER(larger_total, struct entry, a->total > b->total)

/* Leaves at `place` what a sort would, with nothing larger before it and nothing smaller after.
 * Pivots are random, so no input makes it slow. */
static void select_nth(double *values, int64_t count, int64_t place)
{
    uint64_t random = hash_seed();
    for (int64_t low = 0, high = count - 1; low < high;) {
        random = hash_mix(random | 1, 0x9E3779B97F4A7C15);
        double pivot = values[low + (int64_t)(random % (uint64_t)(high - low + 1))];
        int64_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            double held = values[left];
            values[left++] = values[right];
            values[right--] = held;
        }
        low = right < place ? left : low;
        high = place < left ? right : high;
    }
}

/* Between the two nearest values, as spreadsheets and numpy do. */
static double quantile(struct entry *entry, double share)
{
    double *values = entry->durations, place = share * (entry->count - 1);
    uint32_t below = (uint32_t)place;
    select_nth(values, entry->count, below);
    double above = values[MIN(below + 1, entry->count - 1)];
    for (uint32_t i = below + 1; i < entry->count; i++)
        above = MIN(above, values[i]);
    return values[below] + (above - values[below]) * (place - below);
}

static void add_figures(struct table *table, const struct ranking *ranking, struct entry *entry)
{

    add_integer(table, entry->count);
    add_real(table, entry->total, 3);
    add_real(table, ranking->total > 0 ? 100 * entry->total / ranking->total : 0, 2);
    add_real(table, entry->total / entry->count, 3);
    add_real(table, quantile(entry, 0.5), 3);
    add_real(table, quantile(entry, 0.95), 3);
    add_real(table, entry->longest, 3);
}

static void ranking_release(struct ranking *ranking)
{
    array_each (entry, &ranking->entries)
        memory_release(entry->busy);
    memory_release(ranking->room);
    map_release(&ranking->by_key);
    array_release(&ranking->entries);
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
};

struct kernel_rankings {
    const struct profile *profile;
    struct ranking by[GROUPINGS];
    struct metric_plan pipes;
    struct interner shapes, words, keys;
    const text_id *shape_of;
    ARRAY(struct rows) rows;
    struct map rows_of_kernel;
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
    uint32_t core = core_name ? intern(&all->words, core_name, strlen(core_name)) : NO_INDEX;
    const struct kernel *kernel = interned(&all->profile->kernels, index);
    const char *type = type_name(all->profile, kernel);
    const uint32_t keys[GROUPINGS][3] = {
        [BY_NAME] = {core, kernel->name},
        [BY_TYPE] = {core, intern(&all->words, type, strlen(type))},
        [BY_SHAPE] = {core, kernel->name, all->shape_of[kernel->inputs]}};
    struct rows rows;
    for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++) {
        struct entry *entry = entry_for(
            &all->by[grouping], intern(&all->keys, keys[grouping], sizeof keys[grouping]), index);
        entry->core = core_name;
        rows.of[grouping] = array_index(&all->by[grouping].entries, entry);
    }
    return rows;
}

static void add_kernels(struct kernel_rankings *all, const struct device *device,
                        bool is_first_pass)
{
    const struct profile *profile = all->profile;
    uint32_t pipes = all->pipes.columns.count / 2;
    double busy[MOST_METRICS] = {0};
    array_each (task, &device->tasks) {
        if (!operator_of(profile, task))
            continue;
        uint64_t key = pair_key(launch_of(profile, task)->kernel, task_class(profile, task));
        const struct rows *rows =
            map_element(&all->rows_of_kernel, key, &all->rows, find_rows(all, task));
        bool has_pipes =
            is_first_pass && measure_busy_pipes(profile, &all->pipes, device, task, busy);
        for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++) {
            struct entry *entry = &all->by[grouping].entries.at[rows->of[grouping]];
            /* As op_summary prints it, so that sums of that file agree. */
            add_duration_to(&all->by[grouping], entry,
                            (double)to_nanoseconds(task->duration) / NS_PER_US);
            if (is_first_pass && !step_of_task(device, task)) {
                entry->outside_count++;
                entry->outside_total += (double)to_nanoseconds(task->duration) / NS_PER_US;
            }
            if (has_pipes && !entry->busy)
                entry->busy = memory_zeroed(pipes, sizeof *entry->busy);
            for (uint32_t i = 0; has_pipes && i < pipes; i++)
                entry->busy[i] += busy[i];
        }
    }
}

static void add_shape(struct table *table, const struct interner *shapes, text_id shape)
{
    if (shape == NO_INDEX)
        add_none(table);
    else
        add_text(table, interned(shapes, shape));
}

static void fill_operators(struct table *table, struct kernel_rankings *all, enum grouping grouping)
{
    const struct profile *profile = all->profile;
    struct ranking *ranking = &all->by[grouping];
    array_sort(&ranking->entries, larger_total);
    array_each (entry, &ranking->entries) {
        const struct kernel *kernel = interned(&profile->kernels, entry->first_item);
        add_text(table, grouping == BY_TYPE ? type_name(profile, kernel)
                                            : profile_text(profile, kernel->name));
        if (grouping == BY_SHAPE)
            add_shape(table, &all->shapes, all->shape_of[kernel->inputs]);
        add_figures(table, ranking, entry);
        add_if_given(table, busiest_pipe(&all->pipes, entry->busy));
        add_if_given(table, entry->core);
        if (grouping == BY_SHAPE) {
            add_integer(table, entry->outside_count);
            add_real(table, entry->outside_total, 3);
        }
        if (grouping == BY_TYPE)
            add_if_given(table, kernel->op_type != TEXT_NA     ? "record"
                                : kernel_type(profile, kernel) ? "name"
                                                               : NULL);
    }
    ranking_release(ranking);
}

struct operator_rankings rank_operators(const struct profile *profile, const struct device *device)
{
    struct operator_rankings result = {
        table_create("top_ops", "name," FIGURES ",pipe,core"),
        table_create("top_types", "name," FIGURES ",pipe,core,type_from"),
        .by_shape = table_create("top_shapes", "name,shape," FIGURES
                                               ",pipe,core,outside_steps_count,outside_steps_us")};
    struct kernel_rankings all = {.profile = profile, .pipes = only_pipes(&profile->metrics)};
    all.shape_of = name_shapes(profile, &all.shapes);
    add_kernels(&all, device, true);
    for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++)
        make_room(&all.by[grouping]);
    add_kernels(&all, device, false);
    result.total_us = all.by[BY_NAME].total;
    array_each (entry, &all.by[BY_NAME].entries)
        result.kernels += entry->count;
    fill_operators(result.by_name, &all, BY_NAME);
    fill_operators(result.by_type, &all, BY_TYPE);
    fill_operators(result.by_shape, &all, BY_SHAPE);
    return result;
}

/* At level 0 it has no type, but its name is the type, a group and two counts. */
static uint32_t type_of(const struct profile *profile, const struct collective *collective,
                        struct interner *types)
{
    bool has_type = collective->op_type != TEXT_NA;
    const char *text = profile_text(profile, has_type ? collective->op_type : collective->name);
    return intern(types, text, has_type ? strlen(text) : collective_type_length(text));
}

struct table *rank_collectives(const struct profile *profile, const struct device *device)
{
    struct table *table = table_create("top_collectives", "name," FIGURES);
    struct ranking ranking = {0};
    struct interner types = {0};
    for (int pass = 0; pass < 2; pass++) {
        array_each (collective, &device->collectives) {

            if (!collective->fused)
                add_duration_to(&ranking,
                                entry_for(&ranking, type_of(profile, collective, &types), 0),
                                (double)span_length(collective->span) / NS_PER_US);
        }
        if (!pass)
            make_room(&ranking);
    }
    array_sort(&ranking.entries, larger_total);
    array_each (entry, &ranking.entries) {
        add_text(table, interned(&types, (uint32_t)entry->key));
        add_figures(table, &ranking, entry);
    }
    ranking_release(&ranking);
    return table;
}
