#include "tools/hosttrace/stalls.h"

#include "base/sort.h"

static int64_t on_trace_clock(instant time, const struct profile *profile,
                              const struct trace_alignment *alignment)
{
    __int128 shifted = (__int128)time - profile->setup.boot + alignment->offset;
    int64_t latest = LATEST_SECOND * NS_PER_SECOND;
    return (int64_t)MAX(-latest, MIN(shifted, latest));
}

static struct stall stall_of(const struct profile *profile, const struct device *device,
                             const struct gap *gap, const struct trace_alignment *alignment)
{
    struct stall stall = {
        .span = {on_trace_clock(gap->span.start + device->clock_offset, profile, alignment),
                 on_trace_clock(gap->span.end + device->clock_offset, profile, alignment)},
        .wall_start = gap->span.start,
        .launched = NO_INSTANT,
        .cause = gap->cause,
        .device = device->setup->id};
    if (gap->next_task != NO_INDEX)
        stall.next_task = format_text(
            "%s", profile_text(profile, task_name(profile, &device->tasks.at[gap->next_task])));
    if (gap->launch == NO_INDEX || profile->launches.at[gap->launch].call == NO_INDEX)
        return stall;
    const struct launch *launch = &profile->launches.at[gap->launch];
    uint32_t thread = site_of(profile, &profile->calls.at[launch->call])->thread;
    uint32_t mapped = map_get(&alignment->trace_pid, thread);
    stall.pid = mapped == NO_INDEX ? thread : mapped;
    stall.launched = on_trace_clock(launch->time, profile, alignment);
    return stall;
}

void add_stalls(struct stalls *stalls, const struct profile *profile,
                const struct trace_alignment *alignment)
{
    struct interval span = {on_trace_clock(profile->setup.span.start, profile, alignment),
                            on_trace_clock(profile->setup.span.end, profile, alignment)};
    if (stalls->captures)
        widen(&span, stalls->span);
    stalls->span = span;
    array_each (device, &profile->devices) {
        struct overlap overlap = measure_work(profile, device).overlap;
        gap_list gaps = find_gaps(profile, device, &overlap);
        uint32_t kept = MIN(gaps.count, MOST_STALLS);
        stalls->left_out += gaps.count - kept;
        for (uint32_t i = 0; i < kept; i++)
            array_add(&stalls->all, stall_of(profile, device, &gaps.at[i], alignment))->capture =
                stalls->captures;
        array_release(&gaps);
        for (enum activity activity = 0; activity < ACTIVITIES; activity++)
            array_release(&overlap.sets[activity]);
    }
    stalls->captures++;
}

static bool same_launcher(const struct stall *a, const struct stall *b)
{
    return a->pid == b->pid && a->capture == b->capture && a->device == b->device;
}

DEFINE_ORDER(by_launcher, struct stall,
             a->capture != b->capture ? a->capture < b->capture
             : a->device != b->device ? a->device < b->device
             : a->pid != b->pid       ? a->pid < b->pid
                                      : a->span.start < b->span.start)

DEFINE_ORDER(has_more_stalls, struct launcher, a->count > b->count)

void watch_stalls(struct machine *machine, struct stalls *stalls)
{
    array_sort(&stalls->all, by_launcher);
    array_each (stall, &stalls->all) {
        if (stall->pid == NO_LAUNCHER)
            continue;
        if (stall == stalls->all.at || !same_launcher(stall, stall - 1))
            array_push(
                &stalls->launchers,
                (struct launcher){stall->pid, NO_INDEX, .first = array_index(&stalls->all, stall)});
        array_last(&stalls->launchers)->count++;
    }
    array_sort(&stalls->launchers, has_more_stalls);
    for (; stalls->launchers.count > MOST_LAUNCHERS; stalls->launchers.count--)
        stalls->left_out += array_last(&stalls->launchers)->count;
    machine->stalls = stalls;
}

void observe_new_thread(struct machine *machine, uint32_t thread)
{
    array_each (launcher, &machine->stalls->launchers) {
        if (launcher->pid != machine->threads.at[thread].pid)
            continue;
        launcher->thread = thread;
        machine->threads.at[thread].watched = true;
    }
}

/* Adjacent stalls. */
struct stall_range {
    struct stall *first, *end;
};

DEFINE_ORDER(ends_before, struct stall, a->span.end < b->span.end)

static struct stall_range stalls_within(const struct stalls *stalls,
                                        const struct launcher *launcher, struct interval stretch)
{
    const struct stall key = {.span.end = stretch.start};
    struct stall *own = &stalls->all.at[launcher->first];
    struct stall_range range;
    range.first = range.end =
        own + sort_rank((const char *)own, launcher->count, sizeof key, &key, ends_before);
    while (range.end < own + launcher->count && range.end->span.start < stretch.end)
        range.end++;
    return range;
}

static void blame(struct stalls *stalls, const struct stall *stall, enum blame_kind kind,
                  uint32_t culprit, int64_t time)
{
    enum { KIND_BITS = 3 };
    uint32_t index = array_index(&stalls->all, stall);
    if (time)
        map_element(&stalls->blame_by_key, pair_key(index, culprit << KIND_BITS | kind),
                    &stalls->blames, (struct blame){index, kind, .culprit = culprit})
            ->time += time;
}

/* The launcher has the CPU, or is queued for it. */
static void share_cpu(struct machine *machine, const struct launcher *launcher,
                      const struct cpu *cpu, uint32_t source, struct interval stretch)
{
    bool has_cpu = launcher->thread == cpu->thread;
    if (!has_cpu)
        stretch.start = MAX(stretch.start,
                            MAX(machine->threads.at[launcher->thread].since, launcher->requeued));
    struct stall_range range = stalls_within(machine->stalls, launcher, stretch);
    for (struct stall *stall = range.first; stall < range.end; stall++) {
        int64_t time = shared_length(stall->span, stretch);
        if (has_cpu)
            *(source == NO_INDEX ? &stall->running : &stall->interrupted) += time;
        if (source != NO_INDEX)
            blame(machine->stalls, stall, BLAME_INTERRUPT, source, time);
        else if (!has_cpu)
            blame(machine->stalls, stall, BLAME_HOLDER, cpu->thread, time);
    }
}

void observe_cpu(struct machine *machine, const struct cpu *cpu, uint32_t source,
                 struct interval stretch)
{
    array_each (launcher, &machine->stalls->launchers) {
        if (launcher->thread == NO_INDEX)
            continue;
        const struct thread *thread = &machine->threads.at[launcher->thread];
        if (launcher->thread == cpu->thread ||
            (thread->state == STATE_RUNNABLE && thread->cpu == array_index(&machine->cpus, cpu)))
            share_cpu(machine, launcher, cpu, source, stretch);
    }
}

static uint32_t active_source(const struct machine *machine, const struct cpu *cpu)
{
    uint32_t hit = cpu->open[cpu->open[HARD].hit != NO_INDEX ? HARD : SOFT].hit;
    return hit == NO_INDEX ? NO_INDEX : machine->hits.at[hit].source;
}

/* The old CPU's open stretch will close too late to count. */
void observe_requeue(struct machine *machine, const struct thread *thread)
{
    const struct cpu *cpu = &machine->cpus.at[thread->cpu];
    array_each (launcher, &machine->stalls->launchers) {
        if (launcher->thread != array_index(&machine->threads, thread))
            continue;
        if (cpu->thread != NO_INDEX && cpu->thread != launcher->thread)
            share_cpu(machine, launcher, cpu, active_source(machine, cpu),
                      (struct interval){cpu->accounted, machine->span.end});
        launcher->requeued = machine->span.end;
    }
}

static void charge_sleep(struct machine *machine, struct stall *stall, const struct thread *thread,
                         const struct cpu *waker, int64_t time)
{
    uint32_t source = waker ? active_source(machine, waker) : NO_INDEX;
    stall->sleeping += time;
    if (thread->state == STATE_UNINTERRUPTIBLE)
        stall->uninterruptible += time;
    if (source != NO_INDEX)
        blame(machine->stalls, stall, BLAME_WOKEN_BY_INTERRUPT, source, time);
    else if (waker && waker->thread != IDLE_THREAD)
        blame(machine->stalls, stall, BLAME_WOKEN_BY_THREAD, waker->thread, time);
    else
        blame(machine->stalls, stall, BLAME_SLEEP, 0, time);
}

void observe_absence(struct machine *machine, const struct thread *thread, const struct cpu *waker,
                     struct interval stretch)
{
    enum { ALIGNED_WITHIN_NS = 20000 };
    array_each (launcher, &machine->stalls->launchers) {
        if (launcher->thread != array_index(&machine->threads, thread))
            continue;
        struct stall_range range = stalls_within(machine->stalls, launcher, stretch);
        for (struct stall *stall = range.first; stall < range.end; stall++) {
            int64_t time = shared_length(stall->span, stretch);
            if (thread->state == STATE_RUNNABLE)
                stall->runnable += time;
            else
                charge_sleep(machine, stall, thread, waker, time);
            stall->launched_off_cpu |= stall->launched > stretch.start + ALIGNED_WITHIN_NS &&
                                       stall->launched < stretch.end - ALIGNED_WITHIN_NS;
        }
    }
}
