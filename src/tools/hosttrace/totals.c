#include "tools/hosttrace/totals.h"

#include "base/sort.h"

struct summing {
    struct machine *machine;
    unsigned grouping;
    total_list totals;
    struct map by_key;
};

static struct total *total_for(struct summing *summing, uint32_t thread, uint32_t cpu,
                               uint32_t source)
{
    _Static_assert(MOST_CPUS <= 1 << 14 && MOST_SOURCES < 1 << 18, "the key has no room");
    unsigned grouping = summing->grouping;
    struct total fresh = {.thread = thread, .cpu = cpu, .source = source};
    if (grouping & (BY_THREAD | BY_NAME))
        fresh.name = thread_name(summing->machine, thread);
    uint64_t key = pair_key(grouping & BY_THREAD ? thread : fresh.name,
                            (grouping & BY_CPU ? cpu : 0) << 18 | source);
    return map_element(&summing->by_key, key, &summing->totals, fresh);
}

static void add_usage(struct usage *sum, const struct usage *more, bool has_migration_events)
{
    sum->running = capped_sum(sum->running, more->running);
    sum->runnable = capped_sum(sum->runnable, more->runnable);
    sum->sleeping = capped_sum(sum->sleeping, more->sleeping);
    sum->uninterruptible = capped_sum(sum->uninterruptible, more->uninterruptible);
    sum->wakeups += more->wakeups;
    sum->latency = capped_sum(sum->latency, more->latency);
    sum->longest_latency = MAX(sum->longest_latency, more->longest_latency);
    sum->voluntary += more->voluntary;
    sum->involuntary += more->involuntary;
    sum->migrations += has_migration_events ? more->migrations : more->moves;
    for (enum interrupt_kind kind = HARD; kind < INTERRUPT_KINDS; kind++) {
        sum->interrupts[kind] += more->interrupts[kind];
        sum->interrupted[kind] = capped_sum(sum->interrupted[kind], more->interrupted[kind]);
    }
}

DEFINE_ORDER(runs_longer, struct total, a->usage.running > b->usage.running)
DEFINE_ORDER(interrupts_longer, struct total,
             interrupt_time_of(&a->usage) > interrupt_time_of(&b->usage))

total_list total_usage(struct machine *machine, unsigned grouping)
{
    struct summing summing = {.machine = machine, .grouping = grouping};
    if (grouping == BY_CPU)
        for (uint32_t cpu = 0; cpu < machine->cpus.count; cpu++)
            total_for(&summing, IDLE_THREAD, cpu, 0);
    if (!(grouping & BY_CPU))
        for (uint32_t thread = IDLE_THREAD + 1; thread < machine->threads.count; thread++)
            total_for(&summing, thread, 0, 0)->threads++;
    array_each (placement, &machine->placements) {
        struct usage usage = placement->usage;
        if (placement->thread == IDLE_THREAD)
            usage.running = 0;
        if (placement->thread != IDLE_THREAD || grouping == BY_CPU)
            add_usage(&total_for(&summing, placement->thread, placement->cpu, 0)->usage, &usage,
                      machine->events[EVENT_MIGRATION] > 0);
    }
    map_release(&summing.by_key);
    if (grouping != BY_CPU)
        array_sort(&summing.totals, runs_longer);
    return summing.totals;
}

total_list total_interrupts(struct machine *machine, unsigned grouping)
{
    struct summing summing = {.machine = machine, .grouping = grouping};
    array_each (hit, &machine->hits) {
        const struct occupancy *placement = &machine->placements.at[hit->placement];
        enum interrupt_kind kind = machine->sources.at[hit->source].kind;
        struct usage *sum =
            &total_for(&summing, placement->thread, placement->cpu, hit->source)->usage;
        sum->interrupts[kind] += hit->count;
        sum->interrupted[kind] = capped_sum(sum->interrupted[kind], hit->time);
    }
    map_release(&summing.by_key);
    array_sort(&summing.totals, interrupts_longer);
    return summing.totals;
}
