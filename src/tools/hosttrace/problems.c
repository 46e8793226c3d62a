#include "tools/hosttrace/problems.h"

#include <math.h>

#include "base/sort.h"
#include "base/words.h"

static const struct rule {
    const char *name, *unit, *sentence, *advice;
    double limit;
    int64_t least_evidence; /* below it, a rate in a short trace is chance */
} RULES[BOTTLENECKS] = {
    {.name = "cpu wait",
     .unit = "%",
     .sentence = "% of the time waiting for a CPU",
     .advice = "give it a CPU of its own",
     .limit = 10,
     .least_evidence = 10000000},
    {.name = "wake-up latency",
     .unit = "us",
     .sentence = " us from wake-up to running on average",
     .advice = "raise its priority or give it a CPU of its own",
     .limit = 1000,
     .least_evidence = 10},
    {.name = "context switches",
     .unit = "/s",
     .sentence = " context switches a second",
     .advice = "look for lock contention, polling, or too many threads",
     .limit = 1000,
     .least_evidence = 100},
    {.name = "migrations",
     .unit = "/s",
     .sentence = " migrations a second",
     .advice = "bind it to a CPU",
     .limit = 10,
     .least_evidence = 10},
    {.name = "interrupts",
     .unit = "%",
     .sentence = "% of the time taken by interrupts",
     .advice = "move the interrupt or the thread to another CPU",
     .limit = 1,
     .least_evidence = 1000000},
};

struct host_finding {
    const struct total *thread;
    enum bottleneck main; /* BOTTLENECKS if there is none */
    unsigned exceeded;    /* a bit each */
    double measured, excess;
};

struct limits default_limits(void)
{
    struct limits limits;
    for (enum bottleneck kind = 0; kind < BOTTLENECKS; kind++)
        limits.most[kind] = RULES[kind].limit;
    return limits;
}

static struct host_finding judge(const struct machine *machine, const struct usage *usage,
                                 const struct limits *limits)
{
    double duration = (double)span_length(machine->span);
    const int64_t evidence[BOTTLENECKS] = {usage->runnable, usage->wakeups, switches_of(usage),
                                           usage->migrations, interrupt_time_of(usage)};
    const double values[BOTTLENECKS] = {100 * (double)usage->runnable / duration,
                                        (double)usage->latency / (double)usage->wakeups / NS_PER_US,
                                        (double)switches_of(usage) * NS_PER_SECOND / duration,
                                        (double)usage->migrations * NS_PER_SECOND / duration,
                                        100 * (double)interrupt_time_of(usage) / duration};
    struct host_finding finding = {.main = BOTTLENECKS};
    for (enum bottleneck kind = 0; kind < BOTTLENECKS; kind++) {
        if (evidence[kind] < RULES[kind].least_evidence || !isfinite(values[kind]) ||
            values[kind] <= limits->most[kind])
            continue;
        double excess = values[kind] / MAX(limits->most[kind], 1e-9);
        finding.exceeded |= 1u << kind;
        if (excess > finding.excess)
            finding = (struct host_finding){NULL, kind, finding.exceeded, values[kind], excess};
    }
    return finding;
}

const char *main_bottleneck(const struct machine *machine, const struct usage *usage,
                            const struct limits *limits)
{
    enum bottleneck main = judge(machine, usage, limits).main;
    return main == BOTTLENECKS ? NULL : RULES[main].name;
}

static const char *other_bottlenecks(const struct host_finding *finding)
{
    struct buffer names = {0};
    for (enum bottleneck kind = 0; kind < BOTTLENECKS; kind++)
        if (finding->exceeded >> kind & 1 && kind != finding->main)
            put_format(&names, "%s%s", names.size ? ", " : "", RULES[kind].name);
    return buffer_text(&names);
}

/* By thread, the source that took most from it. */
static struct map worst_sources(struct machine *machine)
{
    struct map worst = {0};
    total_list totals = total_interrupts(machine, BY_THREAD);
    array_each (total, &totals)
        map_get_or_put(&worst, total->thread, total->source);
    array_release(&totals);
    return worst;
}

static const char *describe(struct machine *machine, const struct host_finding *finding,
                            const struct limits *limits, uint32_t source)
{
    const struct rule *rule = &RULES[finding->main];
    return format_text("%s: %.1f%s (limit %g)%s; %s.",
                       thread_label(machine, finding->thread->thread), finding->measured,
                       rule->sentence, limits->most[finding->main],
                       finding->main == BOTTLENECK_INTERRUPTS
                           ? format_text(", most by %s", source_label(machine, source))
                           : "",
                       rule->advice);
}

static const char *headline(const struct machine *machine, uint32_t problems, uint32_t threads)
{
    double seconds = (double)span_length(machine->span) / NS_PER_SECOND;
    const char *extent = format_text("%s in %.3f s of trace", counted(threads, "thread"), seconds);
    if (problems)
        return format_text("%s among %s.", counted(problems, "problem thread"), extent);
    return format_text("No problem thread among %s%s.", extent,
                       seconds < 1 ? ", which is too short to rule one out" : "");
}

DEFINE_ORDER(worse, struct host_finding, a->excess > b->excess)

uint32_t find_problems(struct answer *answer, struct machine *machine, const total_list *threads,
                       const struct limits *limits)
{
    enum { NAMED_IN_VERDICT = 3 };
    ARRAY(struct host_finding) findings = {0};
    array_each (thread, threads) {
        struct host_finding finding = judge(machine, &thread->usage, limits);
        if (finding.exceeded)
            array_add(&findings, finding)->thread = thread;
    }
    array_sort(&findings, worse);
    array_push(&answer->verdict, headline(machine, findings.count, threads->count));
    struct table *table = add_table(answer, "problems", "Problem threads",
                                    "pid,name,bottleneck,measured,limit,unit,also,top_interrupt");
    struct map sources = worst_sources(machine);
    array_each (finding, &findings) {
        uint32_t source = map_get(&sources, finding->thread->thread);
        if (table_rows(table) < NAMED_IN_VERDICT)
            array_push(&answer->verdict, describe(machine, finding, limits, source));
        add_integer(table, machine->threads.at[finding->thread->thread].pid);
        add_text(table, text_of(&machine->texts, finding->thread->name));
        add_text(table, RULES[finding->main].name);
        add_real(table, finding->measured, 3);
        add_real(table, limits->most[finding->main], 3);
        add_text(table, RULES[finding->main].unit);
        add_text(table, other_bottlenecks(finding));
        if (source != NO_INDEX)
            add_text(table, source_label(machine, source));
        fill_row(table);
    }
    return findings.count;
}
