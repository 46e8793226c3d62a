/* What is kept of a timeline's events, which are too many to keep. Times are picoseconds from
 * `origin_us`: a cycle is shorter than a nanosecond. */
#pragma once

#include "analyze/intervals.h"
#include "tools/optune/operator.h"

enum { PS_PER_US = PS_PER_NS * NS_PER_US, MOST_LONGEST = 100 };

/* Intervals that come in any order, and are merged whenever their number has doubled. */
struct time_set {
    interval_list spans;
    uint32_t merged_count;
};

struct pipe {
    const char *core, *name;
    uint64_t events;
    struct interval span;
    struct time_set busy, waiting;
    double busy_us, alone_us;
};

/* A pid and tid of one file. Their names may come after their events. */
struct pipe_track {
    const char *process, *thread, *thread_name;
    struct pipe pipe; /* its texts last; its sets move to the timeline's pipe at the file's end */
    uint32_t open;    /* the innermost event that has begun */
};

/* All runs of the instruction at one address. */
struct instruction {
    const char *name, *address;
    const char *stack; /* a path:line on each line, innermost first */
    uint32_t track;
    double executed, total_us, longest_us;
};

struct instruction_run {
    struct interval span;
    uint32_t track, instruction;
    const char *detail;
};

struct longest_runs {
    ARRAY(struct instruction_run) runs;
    int64_t least; /* that a run must last to be among them */
};

struct kernel_timeline {
    double origin_us;
    uint64_t events;
    struct interval span;
    ARRAY(struct pipe_track) tracks;
    ARRAY(struct pipe) pipes;
    struct interner pipe_keys;
    ARRAY(struct instruction) instructions;
    struct interner instruction_keys;
    struct longest_runs longest, waits;
    trace_text_list texts;
    bool damaged;
};

static inline double microseconds(int64_t length)
{
    return (double)length / PS_PER_US;
}

void time_set_add(struct time_set *set, struct interval span);
/* Empties `from`. */
void time_set_take(struct time_set *set, struct time_set *from);

/* `block` is NULL for a trace.json; `core` names the core of a file that holds a single one. */
void read_events(struct tuned_operator *op, struct kernel_timeline *timeline, struct extent text,
                 const struct bin_block *block, const char *core);
/* Sorts the runs and keeps MOST_LONGEST. */
void trim_runs(struct longest_runs *longest);
/* False for the rows that only annotate: cache misses and the user's marks. */
bool is_execution_pipe(const char *name);
/* Fills the tables of pipes, cores and activity. */
void measure_pipes(struct tuned_operator *op, struct kernel_timeline *timeline);
