/* sequences: the kernels that follow each other on a stream again and again. */
#include "analyze/attribution/motifs.h"
#include "analyze/attribution/parts.h"
#include "analyze/kernel_types.h"
#include "base/sort.h"
#include "model/contents.h"

enum { MOST_SEQUENCES = 100, MOST_KERNELS_NAMED = 64 };

/* The streams one after another, each followed by a break. */
struct kernel_order {
    index_array symbols, tasks;
    struct interner words; /* by symbol */
};

/* A graph names each of its nodes anew, so kernels are told apart by type where that is known. */
static uint32_t symbol_of(struct interner *words, const struct profile *profile,
                          const struct kernel *kernel)
{
    const char *type = kernel_type(profile, kernel);
    const char *word = type ? type : profile_text(profile, kernel->name);
    return intern_text(words, word);
}

static struct kernel_order order_kernels(const struct profile *profile, const struct device *device)
{
    struct kernel_order order = {0};
    ARRAY(struct kernel_order) streams = {0};
    struct map place_of_stream = {0}, symbol_of_kernel = {0};
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel || kernel->flags & KERNEL_COMMUNICATES)
            continue;
        uint64_t key = pair_key(kernel->name, kernel->op_type);
        uint32_t symbol = map_get(&symbol_of_kernel, key);
        if (symbol == NO_INDEX)
            map_put(&symbol_of_kernel, key, symbol = symbol_of(&order.words, profile, kernel));
        struct kernel_order *stream =
            map_element(&place_of_stream, task->id.stream, &streams, (struct kernel_order){0});
        array_push(&stream->symbols, symbol);
        array_push(&stream->tasks, array_index(&device->tasks, task));
    }
    array_each (stream, &streams) {
        array_push(&stream->symbols, MOTIF_BREAK);
        array_push(&stream->tasks, NO_INDEX);
        array_append(&order.symbols, &stream->symbols);
        array_append(&order.tasks, &stream->tasks);
        array_release(&stream->symbols);
        array_release(&stream->tasks);
    }
    map_release(&place_of_stream);
    map_release(&symbol_of_kernel);
    return order;
}

struct timed_motif {
    const struct motif *motif;
    int64_t time, span; /* nanoseconds of all its runs: in kernels, and from end to end */
    instant first;
};

DEFINE_ORDER(took_longer, struct timed_motif, a->time > b->time)

/* `before` has the time of the kernels before each place. */
static struct timed_motif time_motif(const struct motif *motif, const struct kernel_order *order,
                                     const struct device *device, const int64_t *before)
{
    struct timed_motif timed = {.motif = motif, .first = INT64_MAX};
    array_each (start, &motif->starts) {
        const struct task *first = &device->tasks.at[order->tasks.at[*start]];
        const struct task *last = &device->tasks.at[order->tasks.at[*start + motif->length - 1]];
        timed.time += before[*start + motif->length] - before[*start];
        timed.span = add_saturating(timed.span, task_end(last) - first->start);
        timed.first = MIN(timed.first, first->start);
    }
    return timed;
}

static const char *spell_motif(const struct motif *motif, const struct kernel_order *order)
{
    struct buffer text = {0};
    for (uint32_t i = 0; i < MIN(motif->length, MOST_KERNELS_NAMED); i++)
        put_format(&text, "%s%s", i ? ", " : "",
                   (const char *)interned(&order->words, order->symbols.at[*motif->starts.at + i]));
    if (motif->length > MOST_KERNELS_NAMED)
        put_format(&text, " and %u more", motif->length - MOST_KERNELS_NAMED);
    return buffer_text(&text);
}

void fill_sequences(struct attribution *job)
{
    if (!wants(job, SUMMARY_SEQUENCES) || !profile_has(job->profile, HAS_START_TIMES))
        return;
    const struct device *device = job->device;
    struct table *table = job->tables[SUMMARY_SEQUENCES];
    struct kernel_order order = order_kernels(job->profile, device);
    if (!order.tasks.at || !order.symbols.at)
        return;
    struct motifs motifs = find_motifs(order.symbols.at, order.symbols.count);
    int64_t *before = memory_zeroed(order.tasks.count + 1, sizeof *before);
    for (uint32_t i = 0; i < order.tasks.count; i++)
        before[i + 1] = add_saturating(
            before[i], order.tasks.at[i] == NO_INDEX
                           ? 0
                           : to_nanoseconds(device->tasks.at[order.tasks.at[i]].duration));
    ARRAY(struct timed_motif) ranking = {0};
    array_each (motif, &motifs.found)
        array_push(&ranking, time_motif(motif, &order, device, before));
    array_sort(&ranking, took_longer);
    if (motifs.is_cut_short)
        job->notes[SUMMARY_SEQUENCES] = "the search was cut short, so rare ones may be missing";
    else if (ranking.count > MOST_SEQUENCES)
        job->notes[SUMMARY_SEQUENCES] =
            format_text("these are the %d longest of %u", MOST_SEQUENCES, ranking.count);
    else if (!ranking.count)
        job->notes[SUMMARY_SEQUENCES] =
            format_text("no two kinds of kernel follow each other %d times", FEWEST_RUNS_OF_MOTIF);
    ranking.count = MIN(ranking.count, MOST_SEQUENCES);
    array_each (timed, &ranking) {
        uint32_t runs = timed->motif->starts.count;
        add_integer(table, timed->motif->length);
        add_integer(table, runs);
        add_duration(table, timed->time);
        add_percent(table, (double)timed->time, (double)before[order.tasks.count]);
        add_real(table, (double)timed->time / NS_PER_US / runs, 3);
        add_text(table, spell_motif(timed->motif, &order));
        add_duration(table, timed->span);
        add_offset(table, job->profile, timed->first);
    }
    array_each (motif, &motifs.found)
        array_release(&motif->starts);
    array_release(&order.symbols);
    array_release(&order.tasks);
    memory_release(before);
}
