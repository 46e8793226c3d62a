/* How every reader of exported files adds to the profile. Things may come in any order. An index
 * that is given back holds until finish_profile, and may be used to change what was added. */
#pragma once

#include "model/profile.h"

/* What a file may hold. The first file that gives a part is its only source. */
enum profile_part {
    PART_TASKS = 1 << 0,
    PART_KERNEL_DETAILS = 1 << 1, /* types, shapes, blocks and metrics */
    PART_COLLECTIVES = 1 << 2,
    PART_TRANSFERS = 1 << 3,
    PART_CALLS = 1 << 4,
    PART_OPERATORS = 1 << 5,
    PART_MEMORY = 1 << 6,
    PART_STEP_TIMES = 1 << 7, /* these four are figures that a file states */
    PART_WAITS = 1 << 8,
    PART_LINKS = 1 << 9,
    PART_SUMMARY = 1 << 10,
    PART_MEMORY_TOTALS = 1 << 11, /* of the whole process */
};

enum { ANY_DEVICE = -1 };

struct builder {
    struct profile *profile;
    const char *file;          /* being read, as diagnostics name it */
    const char *encoding;      /* of CSVs, or NULL for UTF-8 */
    unsigned given;            /* the parts that earlier formats gave */
    unsigned giving;           /* those that this one has; the functions below note theirs */
    uint64_t records, skipped; /* of this file, for `info`; the reader counts them */
    bool is_last_slice;
    void *pending;      /* what a reader keeps from one slice to the next */
    bool is_incomplete; /* the file that gave the tasks was cut short, or lost some */
    /* The rest is private. */
    struct map device_of_id, kind_of_name, step_of_number;
    struct interner labels, stated_steps;
};

/* A reader leaves out what an earlier one gave. */
static inline bool lacks(const struct builder *builder, enum profile_part part)
{
    return !(builder->given & part);
}

static inline text_id builder_text(struct builder *builder, const char *text)
{
    return text_add(&builder->profile->texts, text);
}

/* The device with that id, which is added if it is new. ANY_DEVICE is the first, for files that
 * name none. Valid until the next call. */
struct device *device_for(struct builder *builder, int64_t id);

/* Adds the flags that follow from its name. Texts that are not known are TEXT_NA. */
uint32_t add_kernel(struct builder *builder, struct kernel kernel);
uint32_t add_movement(struct builder *builder, struct movement movement);

/* One run on a device. Start from BLANK_TASK. */
struct imported_task {
    instant start;
    picoseconds duration;
    struct task_id id;
    text_id type; /* such as KERNEL_AICORE or MEMCPY_ASYNC */
    uint32_t kernel, movement, call, model;
    uint16_t flags; /* of its launch, beyond those that follow from the type */
};

#define BLANK_TASK                                                                                 \
    ((struct imported_task){.id.context = NO_CONTEXT,                                              \
                            .kernel = NO_INDEX,                                                    \
                            .movement = NO_INDEX,                                                  \
                            .call = NO_INDEX,                                                      \
                            .model = NO_MODEL})

/* Each has a launch of its own, whose call may be set later. The launch's time is that call's
 * start, unless the reader sets it. Valid until the device gets another task. */
struct task *add_task(struct builder *builder, struct device *device, struct imported_task task);
/* Gives the task a row of metrics, all NAN, to fill in: one for each of the profile's columns,
 * which add_metric must have made before the first row. Valid until the next call. */
double *add_metric_row(struct builder *builder, struct device *device, struct task *task);

/* Without a call, a model or transfers. Valid until the device gets another. */
struct collective *add_collective(struct builder *builder, struct device *device, text_id name,
                                  struct interval span);
/* The task must have a movement. Both are indices in the device. */
void add_transfer(struct builder *builder, struct device *device, uint32_t collective,
                  uint32_t task, bool is_master);

/* `level` is an enum level. Gives its index. */
uint32_t add_call(struct builder *builder, uint16_t level, text_id name, struct interval span,
                  uint32_t thread);
void set_call_item(struct profile *profile, struct call *call, text_id item);

/* Start from label_named. A name such as ProfilerStep#3 makes its operators steps. */
uint32_t add_label(struct builder *builder, struct label label);
/* To one of the lists of profile->framework. `number` is as that list describes it, or NO_FLOW. */
struct range *add_range(struct builder *builder, range_list *list, uint32_t label,
                        struct interval span, uint32_t thread, uint64_t number);
/* A step as the host saw it, for files that have no operator for it. */
void add_host_step(struct builder *builder, uint64_t number, struct interval span);
/* A graph's iteration or a pair of marks (NO_MODEL), as the device saw it. */
struct step *add_device_step(struct device *device, uint64_t number, uint32_t model,
                             struct interval span);
/* For files whose rows name their step: what to store as the step of a task or a collective.
 * NO_INDEX for a negative number. */
uint32_t numbered_step_for(struct builder *builder, struct device *device, int64_t number);
void add_memory_event(struct builder *builder, struct memory_event event);

/* Sorts everything, and works out the indices and the span. The pipeline then links operators and
 * steps, as it does for a capture. */
void finish_profile(struct builder *builder);
