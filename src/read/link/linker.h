/* The steps of link_profile, in order, and what they hand each other. */
#pragma once

#include "read/link/imbalance.h"
#include "read/link/rest.h"

/* A node call that queued communication tasks. */
struct planned_collective {
    uint32_t call;
    text_id name, op_type;
    struct request request;
};

struct linker {
    struct profile *profile;
    struct records *records;
    struct rest *rest;
    struct link_findings findings;
    ARRAY(struct planned_collective) plans;
    struct map plan_of_call;
    struct map outer_node;      /* of node calls that are inside another */
    struct map driver_streams;  /* to their AI CPU group */
    struct map driven_groups;   /* of the launches on those streams */
    struct map ranged_launches; /* envelopes of a collective's contexts, to the range's detail */
    uint32_t unreported_movement;
    uint64_t kernel_launches, undescribed_kernels;
    struct imbalance undescribed, notes_without_call;
    instant last_description;
    bool devices_ran_kernels;
    /* Of the device at hand. */
    struct join *join;
    struct imbalance counters_without_task;
    bool dropped_kernels; /* that ended before profiling began */
};

/* Whatever has become of its description. */
static inline bool is_kernel_launch(const struct launch *launch)
{
    return launch->kernel != NO_INDEX || launch->flags & LAUNCH_OF_KERNEL;
}

void mark_calls(struct linker *linker);
void make_launches(struct linker *linker);
void link_engine(struct linker *linker);
void link_dpus(struct linker *linker);
/* Damage that shows only as one file lacking what another refers to. */
void check_host_is_whole(struct linker *linker);
/* Damage that shows only as one stream lacking some of what another has. */
void balance_host(struct linker *linker);
void check_folders_belong(struct profile *profile);

/* The rest take one device at a time. */
void assign_launch_batches(struct linker *linker, const struct device_setup *setup);
void assign_task_batches(const struct linker *linker, struct device *device);
/* Instead, where a task's id is unique and the device does not say its stream. */
void find_streams(struct linker *linker, struct device *device, struct device_records *records);
/* join_tasks does this, unless it has been done for that device. */
void index_launches(struct linker *linker, const struct device_setup *setup, uint32_t tasks);
void join_tasks(struct linker *linker, struct device *device);
void settle_frequencies(struct device *device, level_list *changes);
void join_counters(struct linker *linker, struct device *device, struct device_records *records);
void join_event_readings(struct linker *linker, struct device *device,
                         const struct device_records *records);
void make_collectives(struct linker *linker, struct device *device, struct device_records *records);
void make_steps(struct device *device, struct device_records *records);
void join_marks(struct linker *linker, struct device *device, const struct device_records *records);
void name_aicpu_operators(const struct profile *profile, struct device *device);
void link_units(struct linker *linker, struct device *device, struct device_records *records);
void balance_device(struct linker *linker, const struct device *device,
                    const struct device_records *records);
void check_device_is_whole(struct linker *linker, const struct device *device,
                           const struct device_records *records);
