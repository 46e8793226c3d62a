/* The first rows by each measure. */
#include "base/sort.h"
#include "tools/hosttrace/tables.h"

enum measure { RUNNING, WAITING, SWITCHES, MIGRATIONS, INTERRUPT_TIME, INTERRUPT_COUNT };

/* One or two columns, which a chart stacks, and whose sum gives the order. */
struct ranked_total {
    const struct total *total;
    int64_t parts[2];
};

static const struct {
    const char *columns;
    uint32_t parts;
    void (*add)(struct table *, int64_t);
} MEASURES[] = {
    [RUNNING] = {"running_us", 1, add_duration},
    [WAITING] = {"runnable_us", 1, add_duration},
    [SWITCHES] = {"voluntary_switches,involuntary_switches", 2, add_integer},
    [MIGRATIONS] = {"migrations", 1, add_integer},
    [INTERRUPT_TIME] = {"hard_irq_us,soft_irq_us", 2, add_duration},
    [INTERRUPT_COUNT] = {"hard_irqs,soft_irqs", 2, add_integer},
};

static struct ranked_total measure_total(const struct total *total, enum measure measure)
{
    const struct usage *usage = &total->usage;
    const int64_t parts[][2] = {
        [RUNNING] = {usage->running},
        [WAITING] = {usage->runnable},
        [SWITCHES] = {usage->voluntary, usage->involuntary},
        [MIGRATIONS] = {usage->migrations},
        [INTERRUPT_TIME] = {usage->interrupted[HARD], usage->interrupted[SOFT]},
        [INTERRUPT_COUNT] = {usage->interrupts[HARD], usage->interrupts[SOFT]},
    };
    return (struct ranked_total){total, {parts[measure][0], parts[measure][1]}};
}

DEFINE_ORDER(ranks_higher, struct ranked_total,
             capped_sum(a->parts[0], a->parts[1]) > capped_sum(b->parts[0], b->parts[1]))

static const char *label_of(struct machine *machine, unsigned grouping, const struct total *total)
{
    if (grouping & BY_NAME)
        return text_of(&machine->texts, total->name);
    const char *thread = thread_label(machine, total->thread);
    return grouping & BY_SOURCE
               ? format_text("%s on %s", source_label(machine, total->source), thread)
               : thread;
}

struct total_ranking {
    const char *name, *title;
    unsigned grouping;
    enum measure measure;
};

static void add_ranking(struct answer *answer, struct machine *machine,
                        const struct total_ranking *ranking, const total_list *totals)
{
    enum { ROWS = 20 };
    ARRAY(struct ranked_total) rows = {0};
    array_each (total, totals) {
        struct ranked_total row = measure_total(total, ranking->measure);
        if ((row.parts[0] || row.parts[1]) && total->thread != IDLE_THREAD)
            array_push(&rows, row);
    }
    array_sort(&rows, ranks_higher);
    rows.count = MIN(rows.count, ROWS);
    uint32_t parts = MEASURES[ranking->measure].parts;
    struct table *table = add_table(answer, ranking->name, ranking->title,
                                    format_text("%s,%s",
                                                ranking->grouping & BY_NAME     ? "name"
                                                : ranking->grouping & BY_SOURCE ? "interrupt"
                                                                                : "thread",
                                                MEASURES[ranking->measure].columns));
    table->chart = (struct chart){CHART_BARS, 0, 1, parts};
    array_each (row, &rows) {
        add_text(table, label_of(machine, ranking->grouping, row->total));
        for (uint32_t i = 0; i < parts; i++)
            MEASURES[ranking->measure].add(table, row->parts[i]);
    }
    array_release(&rows);
}

DEFINE_ORDER(busier, struct total,
             capped_sum(a->usage.running, interrupt_time_of(&a->usage)) >
                 capped_sum(b->usage.running, interrupt_time_of(&b->usage)))

static void rank_cpus(struct answer *answer, struct machine *machine)
{
    struct table *table = add_table(answer, "top_cpus", "Busiest CPUs", CPU_TIME_COLUMNS);
    table->chart = (struct chart){CHART_BARS, 0, 2, 4};
    total_list totals = total_usage(machine, BY_CPU);
    array_sort(&totals, busier);
    array_each (total, &totals)
        if (machine->cpus.at[total->cpu].seen)
            add_cpu_time(table, machine, total);
}

void add_rankings(struct answer *answer, struct machine *machine, const total_list *threads,
                  const total_list *names)
{
    static const struct total_ranking RANKINGS[] = {
        {.name = "top_running",
         .title = "Names that ran longest",
         .grouping = BY_NAME,
         .measure = RUNNING},
        {.name = "top_waiting",
         .title = "Threads that waited longest for a CPU",
         .grouping = BY_THREAD,
         .measure = WAITING},
        {.name = "top_switches", .grouping = BY_THREAD, .measure = SWITCHES},
        {.name = "top_migrations", .grouping = BY_THREAD, .measure = MIGRATIONS},
        {.name = "top_interrupted", .grouping = BY_THREAD, .measure = INTERRUPT_TIME},
        {.name = "top_interrupts_by_time",
         .grouping = BY_THREAD | BY_SOURCE,
         .measure = INTERRUPT_TIME},
        {.name = "top_interrupts_by_count",
         .grouping = BY_THREAD | BY_SOURCE,
         .measure = INTERRUPT_COUNT},
    };
    total_list sources = total_interrupts(machine, BY_THREAD);
    rank_cpus(answer, machine);
    for (const struct total_ranking *ranking = RANKINGS; ranking < RANKINGS + COUNT_OF(RANKINGS);
         ranking++)
        add_ranking(answer, machine, ranking,
                    ranking->grouping & BY_NAME     ? names
                    : ranking->grouping & BY_SOURCE ? &sources
                                                    : threads);
    array_release(&sources);
}
