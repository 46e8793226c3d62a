/* What the launching threads were doing while a device stood idle. The trace is read once, and its
 * span is known only at its end, so every gap is watched and the longest are chosen afterwards. */
#pragma once

#include "analyze/gaps.h"
#include "tools/hosttrace/machine.h"

enum { MOST_STALLS = 100000, MOST_LAUNCHERS = 256, NO_LAUNCHER = IDLE_PID };

/* A device's gap, on the trace's clock. */
struct stall {
    struct interval span;
    instant wall_start;
    int64_t launched; /* or NO_INSTANT */
    enum gap_cause cause;
    const char *next_task; /* or NULL */
    uint32_t capture, device;
    uint32_t pid; /* of the thread that made the launch, or NO_LAUNCHER */
    /* The rest comes from the trace. */
    int64_t running, interrupted, runnable, sleeping, uninterruptible;
    bool launched_off_cpu; /* which cannot be, so the clocks disagree */
};

enum blame_kind {
    BLAME_HOLDER,          /* a thread had the CPU that the launcher was queued for */
    BLAME_INTERRUPT,       /* on the CPU that it had, or was queued for */
    BLAME_WOKEN_BY_THREAD, /* it slept until then */
    BLAME_WOKEN_BY_INTERRUPT,
    BLAME_SLEEP, /* no wake-up was seen */
};

struct blame {
    uint32_t stall;
    enum blame_kind kind;
    uint32_t culprit; /* a thread or a source */
    int64_t time;
};

/* The stalls that one thread ended on one device: adjacent, in time order, and disjoint. */
struct launcher {
    uint32_t pid, thread; /* the second is NO_INDEX until the trace shows it */
    uint32_t first, count;
    int64_t requeued; /* when it last changed queues */
};

/* All zeros is an empty one. */
struct stalls {
    ARRAY(struct stall) all;
    ARRAY(struct launcher) launchers;
    ARRAY(struct blame) blames;
    struct map blame_by_key;
    uint32_t captures;
    uint64_t left_out;    /* short gaps beyond the limits */
    struct interval span; /* of the captures */
};

struct trace_alignment {
    int64_t offset;       /* ns by which the trace's clock is ahead of CLOCK_MONOTONIC_RAW */
    struct map trace_pid; /* by the capture's thread id, where they differ */
};

/* Copies what it keeps. */
void add_stalls(struct stalls *stalls, const struct profile *profile,
                const struct trace_alignment *alignment);
/* Call after the last add_stalls, and before the replay. */
void watch_stalls(struct machine *machine, struct stalls *stalls);

/* For the replay. `source` is the interrupt that had the CPU, or NO_INDEX. */
void observe_new_thread(struct machine *machine, uint32_t thread);
void observe_cpu(struct machine *machine, const struct cpu *cpu, uint32_t source,
                 struct interval stretch);
void observe_requeue(struct machine *machine, const struct thread *thread);
/* The thread is still in the state that it had during the stretch. `waker` may be NULL. */
void observe_absence(struct machine *machine, const struct thread *thread, const struct cpu *waker,
                     struct interval stretch);

static inline int64_t shared_length(struct interval a, struct interval b)
{
    int64_t start = MAX(a.start, b.start), end = MIN(a.end, b.end);
    return end > start ? end - start : 0;
}
