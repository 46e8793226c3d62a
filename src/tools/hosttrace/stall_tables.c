/* The longest device gaps inside the trace, as tables and as sentences. */
#include "base/sort.h"
#include "base/words.h"
#include "tools/hosttrace/stalls.h"
#include "tools/hosttrace/tables.h"

/* The stalls that are shown, longest first, and their blames. */
struct shown {
    ARRAY(const struct stall *) stalls;
    ARRAY(struct blame) blames; /* whose `stall` is a place in the list above; largest first */
};

DEFINE_ORDER(longer, const struct stall *, span_length((*a)->span) > span_length((*b)->span))
DEFINE_ORDER(by_stall, struct blame, a->stall != b->stall ? a->stall < b->stall : a->time > b->time)

static struct shown choose(const struct machine *machine, uint32_t most)
{
    const struct stalls *stalls = machine->stalls;
    struct shown shown = {0};
    struct map places = {0};
    array_each (stall, &stalls->all)
        if (shared_length(stall->span, machine->span))
            array_push(&shown.stalls, stall);
    array_sort(&shown.stalls, longer);
    shown.stalls.count = MIN(shown.stalls.count, most);
    array_each (stall, &shown.stalls)
        map_put(&places, array_index(&stalls->all, *stall), array_index(&shown.stalls, stall));
    array_each (blame, &stalls->blames) {
        uint32_t place = map_get(&places, blame->stall);
        if (place != NO_INDEX)
            array_add(&shown.blames, *blame)->stall = place;
    }
    array_sort(&shown.blames, by_stall);
    return shown;
}

static const char *blame_name(const struct blame *blame)
{
    static const char *const NAMES[] = {"waiting for the CPU behind", "interrupted by",
                                        "asleep until woken by", "asleep until woken by", "asleep"};
    if (blame->kind == BLAME_HOLDER && blame->culprit == IDLE_THREAD)
        return "waiting for the CPU to leave";
    return NAMES[blame->kind];
}

/* NULL if there is none. */
static const char *culprit_name(struct machine *machine, const struct blame *blame)
{
    if (blame->kind == BLAME_INTERRUPT || blame->kind == BLAME_WOKEN_BY_INTERRUPT)
        return source_label(machine, blame->culprit);
    return blame->kind == BLAME_SLEEP ? NULL : thread_label(machine, blame->culprit);
}

static const char *describe_blame(struct machine *machine, const struct blame *blame)
{
    const char *culprit = culprit_name(machine, blame);
    return culprit ? format_text("%s %s", blame_name(blame), culprit) : blame_name(blame);
}

static uint32_t launching_thread(const struct machine *machine, const struct stall *stall)
{
    return stall->pid == NO_LAUNCHER ? NO_INDEX : map_get(&machine->thread_by_pid, stall->pid);
}

static int64_t unseen_time(const struct stall *stall)
{
    return span_length(stall->span) - stall->running - stall->interrupted - stall->runnable -
           stall->sleeping;
}

/* `worst` may be NULL. */
static const char *main_reason(struct machine *machine, const struct stall *stall,
                               const struct blame *worst)
{
    int64_t off_cpu = stall->interrupted + stall->runnable + stall->sleeping;
    if (stall->pid == NO_LAUNCHER)
        return "no launch is known";
    if (unseen_time(stall) > MAX(stall->running, off_cpu))
        return "not in the trace";
    return worst && off_cpu > stall->running ? describe_blame(machine, worst)
                                             : "running on the CPU";
}

static void add_stall(struct table *table, struct machine *machine, const struct stall *stall,
                      const char *reason)
{
    uint32_t thread = launching_thread(machine, stall);
    add_integer(table, table_rows(table) + 1);
    add_integer(table, stall->device);
    add_instant(table, stall->wall_start);
    add_duration(table, span_length(stall->span));
    add_text(table, gap_cause_name(stall->cause));
    add_text(table, stall->next_task);
    add_known(table, stall->pid == NO_LAUNCHER ? -1 : (int64_t)stall->pid);
    add_text(table,
             thread == NO_INDEX ? NULL : text_of(&machine->texts, thread_name(machine, thread)));
    add_text(table, reason);
    add_duration(table, stall->running);
    add_duration(table, stall->interrupted);
    add_duration(table, stall->runnable);
    add_duration(table, stall->sleeping);
    add_duration(table, unseen_time(stall));
    add_duration(table, stall->uninterruptible);
}

static void add_tables(struct answer *answer, struct machine *machine, const struct shown *shown)
{
    struct table *gaps =
        add_table(answer, "gaps", "Longest device gaps, and what the launching thread did",
                  "gap,device,start_us,duration_us,cause,next_task,pid,name,reason,running_us,"
                  "interrupted_us,runnable_us,sleeping_us,unseen_us,uninterruptible_us");
    gaps->chart = (struct chart){CHART_BARS, 0, 9, 5};
    struct table *reasons = add_table(answer, "gap_reasons", NULL, "gap,reason,by,time_us");
    uint32_t next = 0;
    array_each (stall, &shown->stalls) {
        const struct blame *worst = NULL;
        uint32_t place = array_index(&shown->stalls, stall);
        for (; next < shown->blames.count && shown->blames.at[next].stall == place; next++) {
            const struct blame *blame = &shown->blames.at[next];
            worst = worst ? worst : blame;
            add_integer(reasons, place + 1);
            add_text(reasons, blame_name(blame));
            add_text(reasons, culprit_name(machine, blame));
            add_duration(reasons, blame->time);
        }
        add_stall(gaps, machine, *stall, main_reason(machine, *stall, worst));
    }
}

/* The blame that is largest over all the shown stalls; its time is 0 if there is none. */
static struct blame largest_blame(const struct shown *shown)
{
    ARRAY(struct blame) sums = {0};
    struct map by_culprit = {0};
    struct blame largest = {0};
    array_each (blame, &shown->blames) {
        struct blame *sum =
            map_element(&by_culprit, pair_key(blame->kind, blame->culprit), &sums,
                        (struct blame){.kind = blame->kind, .culprit = blame->culprit});
        sum->time = capped_sum(sum->time, blame->time);
        if (sum->time > largest.time)
            largest = *sum;
    }
    return largest;
}

static void add_verdict(struct answer *answer, struct machine *machine, const struct shown *shown)
{
    double total = 0, running = 0, interrupted = 0, runnable = 0, sleeping = 0, unseen = 0;
    array_each (stall, &shown->stalls) {
        total += (double)span_length((*stall)->span);
        running += (double)(*stall)->running;
        interrupted += (double)(*stall)->interrupted;
        runnable += (double)(*stall)->runnable;
        sleeping += (double)(*stall)->sleeping;
        unseen += (double)unseen_time(*stall);
    }
    double percent = 100 / total;
    say(&answer->verdict,
        "In the %s (%.3f ms), the launching threads ran %.0f%% of the time, "
        "waited for a CPU %.0f%%, slept %.0f%% and were interrupted %.0f%%%s.",
        shown->stalls.count == 1 ? "longest device gap"
                                 : format_text("%u longest device gaps", shown->stalls.count),
        total / 1e6, running * percent, runnable * percent, sleeping * percent,
        interrupted * percent,
        unseen > 0 ? format_text("; the trace does not show %.0f%%", unseen * percent) : "");
    struct blame largest = largest_blame(shown);
    if (largest.time)
        say(&answer->verdict, "What kept them off the CPU longest: %s, %.3f ms.",
            describe_blame(machine, &largest), (double)largest.time / 1e6);
}

static const char *describe_span(struct interval span)
{
    return format_text("%.6f s to %.6f s", (double)span.start / NS_PER_SECOND,
                       (double)span.end / NS_PER_SECOND);
}

static void check_alignment(const struct machine *machine, const struct shown *shown,
                            const char *file, diagnostic_list *diagnostics)
{
    uint32_t absent = 0, absent_pid = 0, contradicted = 0;
    array_each (stall, &shown->stalls) {
        contradicted += (*stall)->launched_off_cpu;
        if ((*stall)->pid != NO_LAUNCHER && launching_thread(machine, *stall) == NO_INDEX &&
            !absent++)
            absent_pid = (*stall)->pid;
    }
    if (absent)
        diagnose_format(diagnostics, SEVERITY_WARNING, file,
                        "does not show thread %u, which launched work in the capture; if the "
                        "job ran in a container, give its id on the host with --pid-map %u=ID",
                        absent_pid, absent_pid);
    if (contradicted)
        diagnose_format(diagnostics, SEVERITY_WARNING, file,
                        "shows the launching thread off the CPU at the moment of its launch, "
                        "in %u of %s, so the clocks disagree: record with the trace clock "
                        "mono_raw, or give --clock-offset",
                        contradicted, counted(shown->stalls.count, "gap"));
    if (machine->stalls->left_out)
        diagnose_format(diagnostics, SEVERITY_NOTE, "",
                        "only the %d longest gaps of each device, and %d launching threads, "
                        "were watched",
                        MOST_STALLS, MOST_LAUNCHERS);
}

void explain_stalls(struct answer *answer, struct machine *machine, uint32_t most, const char *file,
                    diagnostic_list *diagnostics)
{
    struct shown shown = choose(machine, most);
    add_tables(answer, machine, &shown);
    if (shown.stalls.count) {
        add_verdict(answer, machine, &shown);
        check_alignment(machine, &shown, file, diagnostics);
    } else if (shared_length(machine->stalls->span, machine->span)) {
        array_push(&answer->verdict, "No device gap of the capture lies inside the trace.");
    } else {
        array_push(&answer->verdict,
                   "The trace and the capture do not overlap in time, so no gap is explained.");
        diagnose_format(diagnostics, SEVERITY_WARNING, file,
                        "does not overlap the capture: the trace runs from %s, the capture "
                        "from %s; record both at once on one host with the trace clock "
                        "mono_raw, or give --clock-offset",
                        describe_span(machine->span), describe_span(machine->stalls->span));
    }
}
