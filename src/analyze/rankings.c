#include "analyze/rankings.h"

#include "analyze/statistics.h"
#include "base/sort.h"

#define FIGURES "count,total_us,share_percent,mean_us,median_us,p95_us,max_us"

struct entry {
    uint64_t key;
    uint32_t first_item; /* for the texts that are not in the key */
    uint32_t count, filled;
    double total, longest;
    double *durations;
    double *busy; /* by metric column, or NULL */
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

static struct metric_plan only_pipes(const struct metric_plan *all)
{
    struct metric_plan pipes = {{0}, all->separate_cores, all->coarse_core_time};
    array_each (column, &all->columns)
        if (column->metric->unit == UNIT_NANOSECONDS && column->metric != &TOTAL_TIME)
            array_push(&pipes.columns, *column);
    return pipes;
}

/* The pipe that was busy longest, as in aic_mac. */
static void add_pipe(struct table *table, const struct metric_plan *plan, const double *busy)
{
    const struct metric_column *busiest = NULL;
    double longest = 0;
    for (uint32_t i = 0; busy && i < plan->columns.count; i++) {
        if (busy[i] > longest) {
            busiest = &plan->columns.at[i];
            longest = busy[i];
        }
    }
    if (busiest)
        add_text(table, format_text("%s%.*s", core_prefix(plan, busiest->core),
                                    (int)(strlen(busiest->metric->name) - strlen("_time")),
                                    busiest->metric->name));
    else
        add_none(table);
}

enum grouping { BY_NAME, BY_TYPE, BY_SHAPE, GROUPINGS };

static uint64_t key_of(const struct kernel *kernel, const text_id *shapes, enum grouping grouping)
{
    return grouping == BY_TYPE
               ? kernel->op_type
               : pair_key(kernel->name, grouping == BY_SHAPE ? shapes[kernel->inputs] : 0);
}

static void add_kernels(struct ranking rankings[GROUPINGS], const struct profile *profile,
                        const struct device *device, const text_id *shapes,
                        const struct metric_plan *pipes)
{
    uint32_t columns = pipes ? pipes->columns.count : 0;
    double values[MOST_METRICS];
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel)
            continue;
        bool counted = columns && task_metrics(profile, pipes, device, task, values);
        for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++) {
            struct entry *entry = entry_for(&rankings[grouping], key_of(kernel, shapes, grouping),
                                            launch_of(profile, task)->kernel);
            /* As op_summary prints it, so that sums of that file agree. */
            add_duration_to(&rankings[grouping], entry,
                            (double)to_nanoseconds(task->duration) / NS_PER_US);
            if (counted && !entry->busy)
                entry->busy = memory_zeroed(columns, sizeof *entry->busy);
            for (uint32_t i = 0; counted && i < columns; i++)
                entry->busy[i] += values[i];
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

static void fill_operators(struct table *table, const struct profile *profile,
                           const struct metric_plan *pipes, const struct interner *shapes,
                           struct ranking *ranking, enum grouping grouping)
{
    array_sort(&ranking->entries, larger_total);
    array_each (entry, &ranking->entries) {
        const struct kernel *kernel = interned(&profile->kernels, entry->first_item);
        add_text(table,
                 profile_text(profile, grouping == BY_TYPE ? kernel->op_type : kernel->name));
        if (grouping == BY_SHAPE)
            add_shape(table, shapes, (uint32_t)entry->key);
        add_figures(table, ranking, entry);
        add_pipe(table, pipes, entry->busy);
    }
    ranking_release(ranking);
}

struct operator_rankings rank_operators(const struct profile *profile, const struct device *device)
{
    struct ranking rankings[GROUPINGS] = {0};
    struct operator_rankings result = {
        table_create("top_ops", "name," FIGURES ",pipe"),
        table_create("top_types", "name," FIGURES ",pipe"),
        .by_shape = table_create("top_shapes", "name,shape," FIGURES ",pipe")};

    struct metric_plan pipes = only_pipes(&profile->metrics);
    struct interner shapes = {0};
    const text_id *shape_of = name_shapes(profile, &shapes);
    add_kernels(rankings, profile, device, shape_of, &pipes);
    for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++)
        make_room(&rankings[grouping]);
    add_kernels(rankings, profile, device, shape_of, NULL);
    result.total_us = rankings[BY_NAME].total;
    array_each (entry, &rankings[BY_NAME].entries)
        result.kernels += entry->count;
    fill_operators(result.by_name, profile, &pipes, &shapes, &rankings[BY_NAME], BY_NAME);
    fill_operators(result.by_type, profile, &pipes, &shapes, &rankings[BY_TYPE], BY_TYPE);
    fill_operators(result.by_shape, profile, &pipes, &shapes, &rankings[BY_SHAPE], BY_SHAPE);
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

/* Calls nest, so there is no whole for them to have shares of. */
struct table *rank_calls(const struct profile *profile)
{
    struct statistics all = call_statistics(profile);
    struct table *table = table_create("top_apis", "name,level,count,total_us,mean_us,max_us");
    array_each (row, &all.rows) {
        add_text(table, profile_text(profile, row->name));
        add_text(table, term_or_number(API_LEVELS, row->class));
        add_integer(table, row->count);
        add_real(table, row->total, 3);
        add_real(table, row->total / (double)row->count, 3);
        add_real(table, row->most, 3);
    }
    sort_rows(table, "total_us");
    return table;
}
