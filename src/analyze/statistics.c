#include "analyze/statistics.h"

#include "base/sort.h"

/* All in microseconds. Deviations from the first value keep a small variance exact. */
struct group {
    uint32_t name, class;
    int64_t count;
    double total, least, most, first, deviations, squares;
};

struct grouping {
    ARRAY(struct group) groups;
    struct map by_key;
    double total;
};

static inline void count_in(struct grouping *grouping, uint32_t name, uint32_t class, double time)
{
    struct group *group = map_element(&grouping->by_key, pair_key(name, class), &grouping->groups,
                                      (struct group){name, class, 0, 0, time, time, time, 0, 0});
    group->count++;
    group->total += time;
    group->least = MIN(group->least, time);
    group->most = MAX(group->most, time);
    group->deviations += time - group->first;
    group->squares += (time - group->first) * (time - group->first);
    grouping->total += time;
}

DEFINE_ORDER(larger, struct group, a->total > b->total)

static void add_shares(struct table *table, const struct profile *profile,
                       const struct device *device, struct grouping *grouping, bool has_class)
{
    array_sort(&grouping->groups, larger);
    array_each (group, &grouping->groups) {
        add_integer(table, device->setup->id);
        add_text(table, profile_text(profile, group->name));
        if (has_class)
            add_text(table, profile_text(profile, group->class));
        add_integer(table, group->count);
        add_real(table, group->total, 3);
        add_real(table, group->least, 3);
        add_real(table, group->total / (double)group->count, 3);
        add_real(table, group->most, 3);
        add_real(table, grouping->total > 0 ? 100 * group->total / grouping->total : 0, 3);
    }
}

#define SHARE_COLUMNS "Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)"

struct table *operator_statistics(const struct profile *profile)
{
    struct table *table =
        table_create("op_statistic", "Device_id,OP Type,Core Type," SHARE_COLUMNS);
    array_each (device, &profile->devices) {
        struct grouping grouping = {0};
        array_each (task, &device->tasks) {
            const struct kernel *kernel = operator_of(profile, task);
            if (kernel && kernel->op_type != TEXT_NA && !(kernel->flags & KERNEL_IS_COLLECTIVE))
                count_in(&grouping, kernel->op_type, kernel->task_type,
                         to_microseconds(task->duration));
        }
        add_shares(table, profile, device, &grouping, true);
    }
    return table;
}

struct table *communication_statistics(const struct profile *profile)
{
    struct table *table =
        table_create("communication_statistic", "Device_id,OP Type," SHARE_COLUMNS);
    array_each (device, &profile->devices) {
        struct grouping grouping = {0};
        array_each (collective, &device->collectives)
            if (collective->op_type != TEXT_NA && !collective->fused)
                count_in(&grouping, collective->op_type, 0,
                         (double)(collective->span.end - collective->span.start) / NS_PER_US);
        add_shares(table, profile, device, &grouping, false);
    }
    return table;
}

DEFINE_ORDER(by_level, struct group,
             a->class != b->class ? a->class > b->class : a->total > b->total)

struct table *api_statistics(const struct profile *profile, const char *owner)
{
    struct table *table =
        table_create("api_statistic",
                     "Device_id,Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us),Variance");
    struct grouping grouping = {0};
    array_each (call, &profile->calls)
        if (!(call->flags & CALL_HIDDEN))
            count_in(&grouping, call_name(profile, call), profile->call_kinds.at[call->kind].level,
                     to_microseconds(call->duration));
    array_sort(&grouping.groups, by_level);
    array_each (group, &grouping.groups) {
        double count = (double)group->count, drift = group->deviations / count;
        add_text(table, owner);
        add_text(table, term_or_number(API_LEVELS, group->class));
        add_text(table, profile_text(profile, group->name));
        add_real(table, group->total, 3);
        add_integer(table, group->count);
        add_real(table, group->total / count, 3);
        add_real(table, group->least, 3);
        add_real(table, group->most, 3);
        add_real(table, MAX(0, group->squares / count - drift * drift), 3);
    }
    return table;
}

struct table *os_call_statistics(const struct profile *profile)
{
    struct table *table = table_create(
        "os_runtime_statistic",
        "Device_id,Process ID,Thread ID,Name,Time(%),Time(us),Count,Avg(us),Max(us),Min(us)");
    struct grouping grouping = {0};
    array_each (call, &profile->os_calls)
        count_in(&grouping, call->name, call->thread, to_microseconds(span_duration(call->span)));
    array_sort(&grouping.groups, larger);
    array_each (group, &grouping.groups) {
        add_text(table, "host");
        add_integer(table, profile->setup.pid);
        add_integer(table, group->class);
        add_text(table, profile_text(profile, group->name));
        add_real(table, grouping.total > 0 ? 100 * group->total / grouping.total : 0, 3);
        add_real(table, group->total, 3);
        add_integer(table, group->count);
        add_real(table, group->total / (double)group->count, 3);
        add_real(table, group->most, 3);
        add_real(table, group->least, 3);
    }
    return table;
}
