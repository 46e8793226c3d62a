/* The fields of the scheduler's and the interrupts' events: keyed as the kernel prints them, or in
 * the short form of trace-cmd's plugins. */
#include "tools/hosttrace/event.h"
#include "tools/hosttrace/scan.h"

/* NAME, `before`, the pid, `after` and a priority. A name may hold any of these, so it ends only
 * where all of them follow. */
static inline __attribute__((always_inline)) bool
take_thread(struct line_scan *scan, const char *before, const char *after, struct named_pid *thread)
{
    for (const char *at = scan->at; at < scan->end; at++) {
        struct line_scan rest = {at, scan->end};
        uint64_t priority;
        if (*at != *before || !take(&rest, before) || !take_below(&rest, PID_LIMIT, &thread->pid) ||
            !take(&rest, after))
            continue;
        take(&rest, "-");
        if (!take_count(&rest, &priority))
            continue;
        thread->name = bytes_between(scan->at, at);
        *scan = rest;
        return true;
    }
    return false;
}

/* kworker/2:1:2923 [120] */
static bool take_short_thread(struct line_scan *scan, struct named_pid *thread)
{
    return take_thread(scan, ":", " [", thread) && take(scan, "]");
}

/* The bit that marks a preemption is above the others, and so has moved as states were added. */
static enum thread_state state_of_bits(uint64_t bits)
{
    enum { UNINTERRUPTIBLE = 2, EXITED = 16 | 32 | 64, STATES = 255, PARKED = 512, NO_LOAD = 1024 };
    if (!(bits & STATES) && bits != PARKED)
        return STATE_RUNNABLE;
    if (bits & EXITED)
        return STATE_EXITED;
    return bits & UNINTERRUPTIBLE && !(bits & NO_LOAD) ? STATE_UNINTERRUPTIBLE : STATE_SLEEPING;
}

static bool take_state(struct line_scan *scan, enum thread_state *state)
{
    uint64_t bits;
    if (take_count(scan, &bits)) {
        *state = state_of_bits(bits);
        return true;
    }
    struct bytes word = take_word(scan);
    if (!word.size)
        return false;
    char first = word.at[0], last = word.at[word.size - 1];
    if (first == 'R' || last == '+')
        *state = STATE_RUNNABLE;
    else if (first == 'X' || first == 'x' || first == 'Z')
        *state = STATE_EXITED;
    else
        *state = first == 'D' && last != 'N' ? STATE_UNINTERRUPTIBLE : STATE_SLEEPING;
    return true;
}

static bool parse_switch(struct line_scan scan, struct trace_event *event)
{
    if (!take(&scan, "prev_comm="))
        return take_short_thread(&scan, &event->subject) && take(&scan, " ") &&
               take_state(&scan, &event->state) && take(&scan, " ==> ") &&
               take_short_thread(&scan, &event->next);
    return take_thread(&scan, " prev_pid=", " prev_prio=", &event->subject) &&
           take(&scan, " prev_state=") && take_state(&scan, &event->state) &&
           (take(&scan, " ==> next_comm=") || take_through(&scan, " next_comm=")) &&
           take_thread(&scan, " next_pid=", " next_prio=", &event->next);
}

static bool parse_wakeup(struct line_scan scan, struct trace_event *event)
{
    bool keyed = take(&scan, "comm=");
    if (!(keyed ? take_thread(&scan, " pid=", " prio=", &event->subject)
                : take_short_thread(&scan, &event->subject)))
        return false;
    event->in_vain = take(&scan, " success=0");
    return (take(&scan, " target_cpu=") || take_through(&scan, keyed ? " target_cpu=" : " CPU:")) &&
           take_below(&scan, MOST_CPUS, &event->to_cpu);
}

static bool parse_migration(struct line_scan scan, struct trace_event *event)
{
    return take(&scan, "comm=") && take_thread(&scan, " pid=", " prio=", &event->subject) &&
           take_through(&scan, " orig_cpu=") && take_below(&scan, MOST_CPUS, &event->from_cpu) &&
           take(&scan, " dest_cpu=") && take_below(&scan, MOST_CPUS, &event->to_cpu);
}

static bool parse_hard(struct line_scan scan, struct trace_event *event)
{
    if (!take(&scan, "irq=") || !take_below(&scan, UINT32_MAX, &event->interrupt))
        return false;
    if (event->kind == EVENT_HARD_EXIT)
        return take(&scan, " ret");
    bool named = take(&scan, " name=");
    event->interrupt_name = bytes_between(scan.at, scan.end);
    return named;
}

/* The raw form has only the number. These have had their numbers since Linux 2.6.32. */
static bool parse_soft(struct line_scan scan, struct trace_event *event)
{
    static const char *const VECTORS[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    if (!take(&scan, "vec=") || !take_below(&scan, UINT32_MAX, &event->interrupt))
        return false;
    if (take(&scan, " [action=") && scan.at < scan.end && scan.end[-1] == ']') {
        event->interrupt_name = bytes_between(scan.at, scan.end - 1);
    } else {
        const char *name = event->interrupt < COUNT_OF(VECTORS) ? VECTORS[event->interrupt] : "";
        event->interrupt_name = (struct bytes){name, strlen(name)};
    }
    return true;
}

bool parse_fields(struct trace_event *event)
{
    struct line_scan scan = scan_of(event->fields);
    event->from_cpu = event->to_cpu = 0;
    switch (event->kind) {
    case EVENT_SWITCH:
        return parse_switch(scan, event);
    case EVENT_WAKING:
    case EVENT_WAKEUP:
    case EVENT_WAKEUP_NEW:
        return parse_wakeup(scan, event);
    case EVENT_MIGRATION:
        return parse_migration(scan, event);
    case EVENT_HARD_ENTRY:
    case EVENT_HARD_EXIT:
        return parse_hard(scan, event);
    case EVENT_SOFT_ENTRY:
    case EVENT_SOFT_EXIT:
        return parse_soft(scan, event);
    default:
        return true;
    }
}
