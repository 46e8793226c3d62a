/* What a rule is, and what rules share. */
#pragma once

#include "analyze/advise/ledger.h"
#include "analyze/advise/rough_time.h"
#include "base/words.h"
#include "model/contents.h"

enum rule_subject {
    OF_KERNELS,     /* also a finding if it is much of the kernel time, and little of the step */
    OF_HOST,        /* not if only the first step has it */
    OF_COLLECTIVES, /* nothing to check where none ran */
    OF_MEMORY,      /* it saves no time, so `check` alone decides */
};

struct kernel_walk;

struct advice_rule {
    const char *name, *title, *remedy;
    enum rule_subject subject;
    unsigned needs;       /* see contents.h */
    double least_percent; /* of a step that it must save; 0 for the usual */
    bool may_be_intended; /* so a benchmark is spared it */
                          /* What else keeps it from being checked, or NULL. May be NULL. */
    const char *(*obstacle)(const struct ledger *ledger);
    /* Claims what it finds, and returns the evidence; NULL if it has none. */
    const char *(*check)(struct ledger *ledger, struct tally *tally);
    /* What the shared checks look for: see claim_glue, and walk.h. */
    unsigned roles;
    bool (*match)(struct kernel_walk *walk);
};

/* Whichever comes first claims a time that two could: so particular causes precede general ones. */
#define EACH_RULE(RULE)                                                                            \
    RULE(REPEATED_MASK)                                                                            \
    RULE(REPEATED_ROPE_TABLE)                                                                      \
    RULE(UNFUSED_ROPE)                                                                             \
    RULE(UNFUSED_LAYER_NORM)                                                                       \
    RULE(UNFUSED_RMS_NORM)                                                                         \
    RULE(UNFUSED_SWIGLU)                                                                           \
    RULE(UNFUSED_ATTENTION)                                                                        \
    RULE(UNFUSED_OPTIMIZER)                                                                        \
    RULE(DATA_LOADING)                                                                             \
    RULE(AI_CPU_FALLBACK)                                                                          \
    RULE(FORMAT_CHANGES)                                                                           \
    RULE(CASTS)                                                                                    \
    RULE(TRANSPOSES)                                                                               \
    RULE(FREQUENCY_DROP)                                                                           \
    RULE(FEW_BLOCKS)                                                                               \
    RULE(UNALIGNED_SHAPES)                                                                         \
    RULE(FAR_FROM_ROOF)                                                                            \
    RULE(GARBAGE_COLLECTION)                                                                       \
    RULE(OPERATOR_COMPILATION)                                                                     \
    RULE(ALLOCATOR_CALLS)                                                                          \
    RULE(HOST_COPIES)                                                                              \
    RULE(SYNCHRONIZATION)                                                                          \
    RULE(HOST_STALL)                                                                               \
    RULE(LAUNCH_BOUND)                                                                             \
    RULE(WAITING_FOR_RANKS)                                                                        \
    RULE(SLOW_COLLECTIVES)                                                                         \
    RULE(SMALL_COLLECTIVES)                                                                        \
    RULE(EXPOSED_COMMUNICATION)                                                                    \
    RULE(FRAGMENTATION)

#define DECLARE_RULE(id) extern const struct advice_rule id##_RULE;
EACH_RULE(DECLARE_RULE)

enum { LONG_GAP_NS = 1000000 }; /* from here on, a gap is more than a slow launch */

static inline const char *rough_ns(double ns)
{
    return rough_time(ns / NS_PER_US);
}

/* Its type, or else its name. */
const char *type_of_run(const struct ledger *ledger, const struct ledger_run *run);
/* As in "take 9.7 ms, 21.6% of the kernel time". */
const char *kernel_time_taken(const struct ledger *ledger, const struct tally *tally);

/* The share of an unclaimed kernel's time that could go; 0 if the rule is not about it. */
typedef double kernel_judge(const struct ledger *ledger, const struct ledger_run *run);
/* Returns a run of the kernel that has most to save, or NULL if nothing was claimed. */
const struct ledger_run *claim_kernels(struct ledger *ledger, struct tally *tally,
                                       kernel_judge *judge);
/* As in "MatMulV2 on 4096,1000;1000,50257". */
const char *describe_run(const struct ledger *ledger, const struct ledger_run *run);
/* The share of its time that it would need at a rate that kernels do reach; NAN if not known. */
double share_needed(const struct ledger *ledger, const struct ledger_run *run);

/* An obstacle to those that need that. */
const char *lack_of_peaks(const struct ledger *ledger);

/* For kernels that only rearrange data, of which every model has some. A `check`. */
const char *claim_glue(struct ledger *ledger, struct tally *tally);

/* The calls whose name ends with one of the words, in the device's time. */
#define spans_of_calls(ledger, ...) spans_of_any(ledger, (const char *const[]){__VA_ARGS__, NULL})
interval_list spans_of_any(const struct ledger *ledger, const char *const *words);
struct interval on_device(const struct ledger *ledger, struct interval host);
/* "The device is idle for 3 ms during 2 {noun}s, and for at most 2 ms in one." NULL for none. */
const char *idle_during(const struct tally *tally, const char *noun);

static inline bool knows_waits(const struct ledger *ledger)
{
    return ledger->device->stated.waits.count ||
           profile_has(ledger->profile, HAS_COMMUNICATION_DETAIL);
}
