#include "tools/hosttrace/tables.h"

#define SCHEDULING_COLUMNS                                                                         \
    "runnable_us,sleeping_us,uninterruptible_us,wakeups,mean_latency_us,max_latency_us,switches,"  \
    "voluntary_switches,involuntary_switches,migrations,hard_irqs,soft_irqs"

static void add_scheduling(struct table *table, const struct usage *usage)
{
    add_duration(table, usage->runnable);
    add_duration(table, usage->sleeping);
    add_duration(table, usage->uninterruptible);
    add_integer(table, usage->wakeups);
    if (usage->wakeups) {
        add_duration(table, usage->latency / usage->wakeups);
        add_duration(table, usage->longest_latency);
    } else {
        add_none(table);
        add_none(table);
    }
    add_integer(table, switches_of(usage));
    add_integer(table, usage->voluntary);
    add_integer(table, usage->involuntary);
    add_integer(table, usage->migrations);
    add_integer(table, usage->interrupts[HARD]);
    add_integer(table, usage->interrupts[SOFT]);
}

static const char *key_columns(unsigned grouping)
{
    return format_text("%s%s", grouping & BY_CPU ? "cpu," : "",
                       grouping & BY_THREAD ? "pid,name,"
                       : grouping & BY_NAME ? "name,"
                                            : "");
}

static void add_keys(struct table *table, const struct machine *machine, unsigned grouping,
                     const struct total *total)
{
    if (grouping & BY_CPU)
        add_integer(table, total->cpu);
    if (grouping & BY_THREAD)
        add_integer(table, machine->threads.at[total->thread].pid);
    if (grouping & (BY_THREAD | BY_NAME))
        add_text(table, text_of(&machine->texts, total->name));
}

void add_usage_table(struct answer *answer, const char *name, struct machine *machine,
                     unsigned grouping, const total_list *totals, const struct limits *limits)
{
    struct table *table =
        add_table(answer, name, NULL,
                  format_text("%s%s,running_us," SCHEDULING_COLUMNS
                              ",hard_irq_us,soft_irq_us,irqs,irq_us,bottleneck",
                              key_columns(grouping), grouping & BY_NAME ? "threads" : "tgid"));
    array_each (total, totals) {
        const struct usage *usage = &total->usage;
        uint32_t tgid = machine->threads.at[total->thread].tgid;
        add_keys(table, machine, grouping, total);
        if (grouping & BY_NAME || tgid)
            add_integer(table, grouping & BY_NAME ? total->threads : tgid);
        else
            add_none(table);
        add_duration(table, usage->running);
        add_scheduling(table, usage);
        add_duration(table, usage->interrupted[HARD]);
        add_duration(table, usage->interrupted[SOFT]);
        add_integer(table, interrupts_of(usage));
        add_duration(table, interrupt_time_of(usage));
        const char *bottleneck = main_bottleneck(machine, usage, limits);
        if (bottleneck)
            add_text(table, bottleneck);
        fill_row(table);
    }
}

static int64_t idle_time(const struct machine *machine, uint32_t cpu)
{
    uint32_t placement = map_get(&machine->placement_by_pair, pair_key(IDLE_THREAD, cpu));
    return placement == NO_INDEX ? 0 : machine->placements.at[placement].usage.running;
}

void add_cpu_time(struct table *table, const struct machine *machine, const struct total *total)
{
    const struct cpu *cpu = &machine->cpus.at[total->cpu];
    int64_t span = machine->span.end - cpu->first - cpu->lost,
            idle = idle_time(machine, total->cpu);
    add_integer(table, total->cpu);
    add_duration(table, span);
    add_duration(table, total->usage.running);
    add_duration(table, total->usage.interrupted[HARD]);
    add_duration(table, total->usage.interrupted[SOFT]);
    add_duration(table, idle);
    add_real(table, 100 * (double)(span - idle) / (double)span, 1);
}

void add_cpu_table(struct answer *answer, struct machine *machine)
{
    struct table *table =
        add_table(answer, "cpus", NULL, CPU_TIME_COLUMNS ",lost_us," SCHEDULING_COLUMNS);
    total_list totals = total_usage(machine, BY_CPU);
    array_each (total, &totals) {
        if (!machine->cpus.at[total->cpu].seen)
            continue;
        add_cpu_time(table, machine, total);
        add_duration(table, machine->cpus.at[total->cpu].lost);
        add_scheduling(table, &total->usage);
    }
}

void add_interrupt_tables(struct answer *answer, struct machine *machine)
{
    static const struct {
        const char *name, *title;
        unsigned grouping;
    } TABLES[] = {{"interrupts", "Interrupts by source", 0},
                  {"cpu_interrupts", NULL, BY_CPU},
                  {"name_interrupts", NULL, BY_NAME},
                  {"thread_interrupts", NULL, BY_THREAD},
                  {"thread_cpu_interrupts", NULL, BY_THREAD | BY_CPU}};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        unsigned grouping = TABLES[i].grouping;
        struct table *table =
            add_table(answer, TABLES[i].name, TABLES[i].title,
                      format_text("%skind,irq,source,count,time_us", key_columns(grouping)));
        if (!grouping)
            table->chart = (struct chart){CHART_BARS, 2, 4, 1};
        total_list totals = total_interrupts(machine, grouping);
        array_each (total, &totals) {
            const struct interrupt_source *source = &machine->sources.at[total->source];
            add_keys(table, machine, grouping, total);
            add_text(table, source->kind == HARD ? "hard" : "soft");
            add_integer(table, source->number);
            add_text(table, source->name);
            add_integer(table, interrupts_of(&total->usage));
            add_duration(table, interrupt_time_of(&total->usage));
        }
        array_release(&totals);
    }
}
