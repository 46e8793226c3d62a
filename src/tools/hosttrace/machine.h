/* The traced machine: what its CPUs and threads are doing, and what they have done so far. Its size
 * follows the number of threads, not of events. Times are nanoseconds on the trace's clock. */
#pragma once

#include "base/texts.h"
#include "tools/hosttrace/event.h"

enum {
    MOST_THREADS = 500000,
    MOST_PAIRS = 2000000, /* placements, and hits */
    MOST_SOURCES = 65536,
    LONGEST_NAME_KEPT = 63,
    IDLE_THREAD = 0, /* stands for the idle task of every CPU */
};

enum interrupt_kind { HARD, SOFT, INTERRUPT_KINDS };

struct usage {
    int64_t running; /* without interrupts */
    int64_t runnable;
    int64_t sleeping, uninterruptible; /* the second is part of the first */
    int64_t wakeups, latency, longest_latency;
    int64_t voluntary, involuntary;
    int64_t migrations; /* by the kernel's events */
    int64_t moves;      /* it next ran on another CPU */
    int64_t interrupts[INTERRUPT_KINDS], interrupted[INTERRUPT_KINDS];
};

/* One thread on one CPU. */
struct occupancy {
    uint32_t thread, cpu;
    struct usage usage;
};

struct interrupt_source {
    enum interrupt_kind kind;
    uint32_t number;
    const char *name;
};

/* What one source took from one placement. */
struct hit {
    uint32_t placement, source;
    int64_t count, time;
};

struct thread {
    uint32_t pid, tgid;
    enum thread_state state;
    enum event_kind woken_by; /* the last such event of the wait that it is in, or EVENT_OTHER */
    int64_t since;
    uint32_t cpu;       /* where it runs or is queued, or else last was */
    uint32_t last_run;  /* its placement then, or NO_INDEX */
    uint32_t placement; /* the last one looked up, or NO_INDEX */
    bool watched;
    uint8_t name_size;
    char name[LONGEST_NAME_KEPT];
};

struct open_interrupt {
    uint32_t hit; /* or NO_INDEX */
    uint32_t number;
};

struct cpu {
    bool seen;
    bool lost_events;   /* since it was last known what it runs */
    uint32_t thread;    /* NO_INDEX if that is unknown */
    uint32_t placement; /* of that thread here */
    int64_t first;
    int64_t accounted;   /* the time up to here has been charged */
    int64_t confirmed;   /* when the thread was last seen here */
    int64_t blind_until; /* the end of the last stretch in which switches went unseen */
    int64_t lost;
    /* A hard interrupt can interrupt a soft one; nothing else nests. */
    struct open_interrupt open[INTERRUPT_KINDS];
};

struct stalls;

struct machine {
    struct interval span;   /* its end is the present */
    ARRAY(struct cpu) cpus; /* by number */
    ARRAY(struct thread) threads;
    ARRAY(struct occupancy) placements;
    ARRAY(struct interrupt_source) sources;
    ARRAY(struct hit) hits;
    struct map thread_by_pid, placement_by_pair, hit_by_pair;
    struct interner source_keys;
    struct texts texts;
    uint64_t events[EVENT_KINDS];
    uint64_t missed_switches, unpaired_interrupts;
    bool ragged_start;     /* the buffers wrapped, so each CPU's record starts at its own time */
    struct stalls *stalls; /* told of every stretch of time, if it is not NULL */
};

void machine_init(struct machine *machine);
/* Which limit has been reached, or NULL. */
const char *machine_limit(const struct machine *machine);

/* These add what they do not find, which moves the array that holds it. */
struct cpu *cpu_numbered(struct machine *machine, uint32_t number);
/* A name that is not `trusted` is kept only until a better one comes. */
uint32_t thread_named(struct machine *machine, const struct named_pid *named, bool trusted);
uint32_t placement_of(struct machine *machine, uint32_t thread, uint32_t cpu);
uint32_t hit_of(struct machine *machine, uint32_t placement, enum interrupt_kind kind,
                const struct trace_event *entry);

/* Only absurd timestamps reach the limit. */
static inline int64_t capped_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* For the results; valid UTF-8. */
text_id thread_name(struct machine *machine, uint32_t thread);
const char *thread_label(struct machine *machine, uint32_t thread);
const char *source_label(struct machine *machine, uint32_t source);
