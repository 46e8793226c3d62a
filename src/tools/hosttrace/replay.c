#include "tools/hosttrace/replay.h"

#include "tools/hosttrace/stalls.h"

static struct usage *usage_of(struct machine *machine, uint32_t thread, uint32_t cpu)
{
    uint32_t placement = placement_of(machine, thread, cpu);
    return &machine->placements.at[placement].usage;
}

/* Charges a CPU's time to its innermost open interrupt, or else to its thread. */
static void advance(struct machine *machine, struct cpu *cpu, int64_t until)
{
    struct interval stretch = {cpu->accounted, until};
    int64_t length = stretch.end - stretch.start;
    if (length <= 0 || !cpu->seen)
        return;
    cpu->accounted = until;
    if (cpu->thread == NO_INDEX) {
        cpu->lost += length;
        return;
    }
    struct usage *usage = &machine->placements.at[cpu->placement].usage;
    enum interrupt_kind kind = cpu->open[HARD].hit != NO_INDEX ? HARD : SOFT;
    uint32_t source = NO_INDEX;
    if (cpu->open[kind].hit == NO_INDEX) {
        usage->running += length;
    } else {
        struct hit *hit = &machine->hits.at[cpu->open[kind].hit];
        hit->time += length;
        usage->interrupted[kind] += length;
        source = hit->source;
    }
    if (machine->stalls)
        observe_cpu(machine, cpu, source, stretch);
}

/* For an interrupt that must have ended unseen. Call it before `advance`, so that the time since
 * the last event is not charged to it. */
static void drop_interrupt(struct machine *machine, struct cpu *cpu, enum interrupt_kind kind)
{
    machine->unpaired_interrupts += cpu->open[kind].hit != NO_INDEX;
    cpu->open[kind].hit = NO_INDEX;
}

/* Whether we would have seen the thread leave its queue. */
static bool wait_is_proven(struct machine *machine, const struct thread *thread)
{
    const struct cpu *cpu = &machine->cpus.at[thread->cpu];
    return cpu->thread != NO_INDEX && cpu->blind_until <= thread->since;
}

/* Charges the thread's stretch off the CPU, and starts the next. `waker` may be NULL. */
static void change_state(struct machine *machine, uint32_t index, enum thread_state next,
                         const struct cpu *waker)
{
    struct thread *thread = &machine->threads.at[index];
    struct interval stretch = {thread->since, machine->span.end};
    int64_t length = stretch.end - stretch.start;
    bool waited = thread->state == STATE_RUNNABLE && wait_is_proven(machine, thread);
    bool slept = thread->state == STATE_SLEEPING || thread->state == STATE_UNINTERRUPTIBLE;
    if (waited || slept) {
        struct usage *usage = usage_of(machine, index, thread->cpu);
        *(waited ? &usage->runnable : &usage->sleeping) += length;
        if (thread->state == STATE_UNINTERRUPTIBLE)
            usage->uninterruptible += length;
        if (waited && thread->woken_by && next == STATE_RUNNING) {
            usage->wakeups++;
            usage->latency += length;
            usage->longest_latency = MAX(usage->longest_latency, length);
        }
        if (thread->watched)
            observe_absence(machine, thread, waker, stretch);
    }
    thread->state = next;
    thread->since = stretch.end;
    thread->woken_by = EVENT_OTHER;
}

static void lose_track(struct machine *machine, struct cpu *cpu)
{
    advance(machine, cpu, cpu->confirmed);
    if (cpu->thread != NO_INDEX)
        machine->threads.at[cpu->thread].state = STATE_UNKNOWN;
    cpu->thread = cpu->open[HARD].hit = cpu->open[SOFT].hit = NO_INDEX;
    cpu->lost_events = true;
}

void replay_loss(struct machine *machine, uint32_t cpu)
{
    lose_track(machine, cpu_numbered(machine, cpu));
}

static uint32_t find_thread(struct machine *machine, const struct named_pid *named, bool trusted)
{
    uint32_t known = machine->threads.count, index = thread_named(machine, named, trusted);
    if (index == known && machine->stalls)
        observe_new_thread(machine, index);
    return index;
}

/* Moves a runnable thread to another CPU's queue. */
static void requeue(struct machine *machine, struct thread *thread, uint32_t to_cpu)
{
    enum { TOO_SHORT_TO_HAVE_RUN_NS = 100000 };
    if (thread->cpu == to_cpu)
        return;
    if (thread->watched)
        observe_requeue(machine, thread);
    if (!wait_is_proven(machine, thread) &&
        machine->span.end - thread->since > TOO_SHORT_TO_HAVE_RUN_NS) {
        thread->since = machine->span.end;
        thread->woken_by = EVENT_OTHER;
    }
    thread->cpu = to_cpu;
}

/* `switched` tells a switch that we saw from one that we infer. */
static void put_on_cpu(struct machine *machine, uint32_t index, uint32_t number, bool switched)
{
    struct thread *thread = &machine->threads.at[index];
    struct cpu *cpu = &machine->cpus.at[number];
    cpu->placement = placement_of(machine, index, number);
    if (index != IDLE_THREAD) {
        if (thread->state == STATE_RUNNING) {
            machine->missed_switches++;
            lose_track(machine, &machine->cpus.at[thread->cpu]);
        }
        if (!switched)
            thread->state = STATE_UNKNOWN;
        if (thread->state == STATE_RUNNABLE)
            requeue(machine, thread, number);
        change_state(machine, index, STATE_RUNNING, NULL);
        if (thread->last_run != NO_INDEX && thread->last_run != cpu->placement)
            machine->placements.at[thread->last_run].usage.moves++;
        thread->last_run = cpu->placement;
        thread->cpu = number;
    }
    cpu->thread = index;
}

/* Every line says who is on its CPU. That starts the CPU's record, and shows missed switches. */
static void confirm_current(struct machine *machine, struct cpu *cpu,
                            const struct trace_event *event)
{
    bool is_switch = event->kind == EVENT_SWITCH;
    const struct named_pid *current = is_switch ? &event->subject : &event->current;
    int64_t now = machine->span.end;
    if (cpu->thread != NO_INDEX && machine->threads.at[cpu->thread].pid != current->pid) {
        /* Events from inside a switch come after it, but still bear the old thread. */
        if (event->kind == EVENT_OTHER)
            return;
        machine->missed_switches++;
        lose_track(machine, cpu);
    }
    if (cpu->thread == NO_INDEX) {
        if (!cpu->seen)
            cpu->first = cpu->accounted = now;
        if (cpu->lost_events || machine->ragged_start)
            cpu->blind_until = now;
        cpu->seen = true;
        cpu->lost_events = false;
        advance(machine, cpu, now);
        put_on_cpu(machine, find_thread(machine, current, is_switch), event->cpu, false);
    }
    cpu->confirmed = now;
    if (event->tgid && current->pid == event->current.pid)
        machine->threads.at[cpu->thread].tgid = event->tgid;
}

static void switch_threads(struct machine *machine, struct cpu *cpu,
                           const struct trace_event *event)
{
    drop_interrupt(machine, cpu, HARD);
    drop_interrupt(machine, cpu, SOFT);
    advance(machine, cpu, machine->span.end);
    if (cpu->thread != IDLE_THREAD) {
        struct usage *usage = &machine->placements.at[cpu->placement].usage;
        ++*(event->state == STATE_RUNNABLE ? &usage->involuntary : &usage->voluntary);
        find_thread(machine, &event->subject, true); /* it may have renamed itself */
        change_state(machine, cpu->thread, event->state, NULL);
    }
    put_on_cpu(machine, find_thread(machine, &event->next, true), event->cpu, true);
}

static void wake(struct machine *machine, const struct cpu *waker, const struct trace_event *event)
{
    if (event->in_vain || event->subject.pid == IDLE_PID)
        return;
    uint32_t index = find_thread(machine, &event->subject, true);
    if (event->kind == EVENT_WAKEUP_NEW && machine->threads.at[index].state == STATE_EXITED) {
        map_remove(&machine->thread_by_pid, event->subject.pid);
        index = find_thread(machine, &event->subject, true);
    }
    struct thread *thread = &machine->threads.at[index];
    if (thread->state == STATE_RUNNING || (thread->state == STATE_RUNNABLE && !thread->woken_by))
        return;
    if (thread->state == STATE_RUNNABLE && thread->woken_by == EVENT_WAKING &&
        event->kind != EVENT_WAKING) {
        requeue(machine, thread, event->to_cpu); /* the second half of the same wake-up */
    } else {
        if (thread->state == STATE_RUNNABLE) /* woken twice: it has run unseen */
            thread->state = STATE_UNKNOWN;
        change_state(machine, index, STATE_RUNNABLE, waker);
        thread->cpu = event->to_cpu;
    }
    thread->woken_by = event->kind;
}

static void migrate(struct machine *machine, const struct trace_event *event)
{
    if (event->subject.pid == IDLE_PID || event->from_cpu == event->to_cpu)
        return;
    uint32_t index = find_thread(machine, &event->subject, true);
    usage_of(machine, index, event->from_cpu)->migrations++;
    if (machine->threads.at[index].state == STATE_RUNNABLE)
        requeue(machine, &machine->threads.at[index], event->to_cpu);
}

static void enter_interrupt(struct machine *machine, struct cpu *cpu, enum interrupt_kind kind,
                            const struct trace_event *event)
{
    drop_interrupt(machine, cpu, HARD);
    drop_interrupt(machine, cpu, kind);
    advance(machine, cpu, machine->span.end);
    uint32_t hit = hit_of(machine, cpu->placement, kind, event);
    cpu->open[kind] = (struct open_interrupt){hit, event->interrupt};
    machine->hits.at[hit].count++;
    machine->placements.at[cpu->placement].usage.interrupts[kind]++;
}

static void exit_interrupt(struct machine *machine, struct cpu *cpu, enum interrupt_kind kind,
                           const struct trace_event *event)
{
    if (kind == SOFT)
        drop_interrupt(machine, cpu, HARD);
    if (cpu->open[kind].hit == NO_INDEX || cpu->open[kind].number != event->interrupt) {
        machine->unpaired_interrupts++;
        return;
    }
    advance(machine, cpu, machine->span.end);
    cpu->open[kind].hit = NO_INDEX;
}

void replay_event(struct machine *machine, const struct trace_event *event)
{
    cpu_numbered(machine, MAX(event->from_cpu, event->to_cpu)); /* before we point into the array */
    struct cpu *cpu = cpu_numbered(machine, event->cpu);
    confirm_current(machine, cpu, event);
    switch (event->kind) {
    case EVENT_SWITCH:
        switch_threads(machine, cpu, event);
        break;
    case EVENT_WAKING:
    case EVENT_WAKEUP:
    case EVENT_WAKEUP_NEW:
        wake(machine, cpu, event);
        break;
    case EVENT_MIGRATION:
        migrate(machine, event);
        break;
    case EVENT_HARD_ENTRY:
    case EVENT_SOFT_ENTRY:
        enter_interrupt(machine, cpu, event->kind == EVENT_HARD_ENTRY ? HARD : SOFT, event);
        break;
    case EVENT_HARD_EXIT:
    case EVENT_SOFT_EXIT:
        exit_interrupt(machine, cpu, event->kind == EVENT_HARD_EXIT ? HARD : SOFT, event);
        break;
    default:
        break;
    }
}

void replay_end(struct machine *machine)
{
    array_each (cpu, &machine->cpus) {
        drop_interrupt(machine, cpu, HARD);
        drop_interrupt(machine, cpu, SOFT);
        advance(machine, cpu, machine->span.end);
    }
    for (uint32_t i = IDLE_THREAD + 1; i < machine->threads.count; i++)
        change_state(machine, i, STATE_UNKNOWN, NULL);
}
