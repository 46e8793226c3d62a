/* A device's time, and what of it no finding has claimed yet. Each moment is one kernel's, one
 * collective's or idle, and can be claimed once: so savings add up, and never to more than a step.
 * Times are nanoseconds. */
#pragma once

#include "analyze/advise/roles.h"
#include "analyze/gaps.h"
#include "analyze/peaks.h"

struct ledger_run {
    uint32_t task, kernel;
    enum role role;
    uint16_t stream;
    bool is_taken;    /* a finding is about it */
    double unclaimed; /* of the time in steps for which it alone accounts */
};

struct collective_run {
    const struct collective *collective;
    double exposed, unclaimed; /* the second is of that in steps */
};

struct ledger {
    const struct profile *profile;
    const struct device *device;
    struct peaks peaks;
    struct kernel_cost *costs; /* by kernel, as share_needed comes to them */
    interval_list counted;     /* the steps, or without any all the work; within the window */
    double counted_time, kernel_time, counted_kernel_time;
    uint32_t steps; /* at least 1 */
    bool is_benchmark, knows_launches;
    unsigned roles;                /* all that occur */
    ARRAY(struct ledger_run) runs; /* stream after stream, each in order */
    ARRAY(struct collective_run) collectives;
    interval_list idle; /* unclaimed */
    gap_list gaps;      /* as before any claim, in order */
};

struct ledger open_ledger(const struct profile *profile, const struct device *device,
                          struct given_peaks given);
void close_ledger(struct ledger *ledger);

/* What one rule has claimed. The figures start from zero. */
struct tally {
    const struct advice_rule *rule;
    uint64_t count;
    double time;                 /* of the whole input */
    double saving, later_saving; /* in steps, and in those after the first */
    double largest;              /* of one case, which is at `look` */
    struct interval look;
};

static inline const struct task *task_of_run(const struct ledger *ledger,
                                             const struct ledger_run *run)
{
    return &ledger->device->tasks.at[run->task];
}

static inline const struct kernel *kernel_of_run(const struct ledger *ledger,
                                                 const struct ledger_run *run)
{
    return interned(&ledger->profile->kernels, run->kernel);
}

static inline double time_of_run(const struct ledger *ledger, const struct ledger_run *run)
{
    return (double)task_of_run(ledger, run)->duration / PS_PER_NS;
}

void count_case(struct tally *tally, struct interval span, double time);

/* One case of the runs from `first` to `last`. This share of each one's time could go, except that
 * a kernel like `kept`, which may be NULL, would still have to run. */
void claim_runs(const struct ledger *ledger, struct tally *tally, struct ledger_run *first,
                struct ledger_run *last, const struct ledger_run *kept, double share);

/* Each span is a case, if the device was idle during it. They are the device's times, in any order,
 * and are released. */
void claim_idle(struct ledger *ledger, struct tally *tally, interval_list *spans);

/* One case, of at most that much of the collective's exposed time. */
void claim_exposed(struct tally *tally, struct collective_run *run, double most);
