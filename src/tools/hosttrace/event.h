/* One line of a trace, whichever tool printed it. Its texts point into the line. */
#pragma once

#include "base/intern.h"
#include "base/time.h"

enum { MOST_CPUS = 8192, PID_LIMIT = INT32_MAX, IDLE_PID = 0 };

/* Room for the clocks that count from 1970, and for the difference of two times. */
#define LATEST_SECOND UINT32_C(4000000000)

enum event_kind {
    EVENT_OTHER,
    EVENT_SWITCH,
    EVENT_WAKING,
    EVENT_WAKEUP,
    EVENT_WAKEUP_NEW,
    EVENT_MIGRATION,
    EVENT_HARD_ENTRY,
    EVENT_HARD_EXIT,
    EVENT_SOFT_ENTRY,
    EVENT_SOFT_EXIT,
    EVENT_KINDS,
};

enum thread_state {
    STATE_UNKNOWN,
    STATE_RUNNING,
    STATE_RUNNABLE,
    STATE_SLEEPING,
    STATE_UNINTERRUPTIBLE,
    STATE_EXITED,
};

struct named_pid {
    struct bytes name;
    uint32_t pid;
};

struct trace_event {
    /* From the head of the line. */
    enum event_kind kind;
    struct bytes name, fields;
    int64_t time; /* ns on the trace's clock */
    uint32_t cpu;
    struct named_pid current; /* the name comes from a cache, and may be stale or a placeholder */
    uint32_t tgid;            /* 0 if it is not given */

    /* From the fields. */
    struct named_pid subject; /* switched out, woken or moved */
    struct named_pid next;
    enum thread_state state; /* in which the subject leaves the CPU */
    uint32_t from_cpu, to_cpu;
    bool in_vain; /* the wake-up found the thread awake */
    uint32_t interrupt;
    struct bytes interrupt_name;
};

enum head { HEAD_NONE, HEAD_WITHOUT_SECONDS, HEAD_BEYOND_LIMITS, HEAD_READ };

/* comm-pid [(tgid)] [cpu] [flags] seconds.fraction: event: fields */
enum head parse_head(struct bytes line, struct trace_event *event);
/* For an event whose head has been read. */
bool parse_fields(struct trace_event *event);
const char *event_kind_name(enum event_kind kind);
