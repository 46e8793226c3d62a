#include "analyze/calls.h"

#include "base/sort.h"

struct call_total {
    text_id name;
    uint16_t level;
    uint32_t count;
    double total_us, longest_us, working_us;
};

/* On the host, from the first launch of a kernel or collective until the last has run. */
static struct interval working_time(const struct profile *profile)
{
    struct interval span = NO_SPAN;
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            const struct launch *launch = launch_of(profile, task),
                                *origin = origin_of(profile, task);
            if (launch->kernel == NO_INDEX && launch->movement == NO_INDEX)
                continue;
            instant launched = !origin                    ? task->start
                               : origin->call == NO_INDEX ? origin->time
                                                          : profile->calls.at[origin->call].start;
            widen(&span, (struct interval){launched, task_end(task) + device->clock_offset});
        }
    }
    return span;
}

/* Where nothing ran, only a call's name can tell. */
static bool sets_up_or_tears_down(const char *name)
{
    static const char *const WORDS[] = {"Init",   "Finalize", "SetDevice", "ResetDevice",
                                        "Create", "Destroy",  "Malloc",    "Free"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strstr(name, WORDS[i]))
            return true;
    return false;
}

DEFINE_ORDER(larger_total, struct call_total, a->total_us > b->total_us)

/* Calls nest, so there is no whole for them to have shares of. */
struct table *rank_calls(const struct profile *profile)
{
    struct table *table =
        table_create("top_apis", "name,level,count,total_us,mean_us,max_us,working_us");
    if (!profile->calls.count) /* such a profile may have thousands of devices, and each asks */
        return table;
    struct interval working = working_time(profile);
    bool has_work = working.start <= working.end;
    ARRAY(struct call_total) totals = {0};
    struct map by_name = {0};
    array_each (call, &profile->calls) {
        if (call->flags & CALL_HIDDEN)
            continue;
        text_id name = call_name(profile, call);
        uint16_t level = profile->call_kinds.at[call->kind].level;
        struct call_total *sum = map_element(&by_name, pair_key(name, level), &totals,
                                             (struct call_total){.name = name, .level = level});
        struct interval inside = {MAX(call->start, working.start),
                                  MIN(call_end(call), working.end)};
        double time = to_microseconds(call->duration);
        sum->count++;
        sum->total_us += time;
        sum->longest_us = MAX(sum->longest_us, time);
        if (inside.start < inside.end)
            sum->working_us += MIN(time, (double)span_length(inside) / NS_PER_US);
    }
    array_sort(&totals, larger_total);
    array_each (sum, &totals) {
        const char *name = profile_text(profile, sum->name);
        add_text(table, name);
        add_text(table, term_or_number(API_LEVELS, sum->level));
        add_integer(table, sum->count);
        add_real(table, sum->total_us, 3);
        add_real(table, sum->total_us / sum->count, 3);
        add_real(table, sum->longest_us, 3);
        add_real(table, has_work || sets_up_or_tears_down(name) ? sum->working_us : sum->total_us,
                 3);
    }
    array_release(&totals);
    map_release(&by_name);
    return table;
}
