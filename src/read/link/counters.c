/* Gives each task its performance counters, and the frequency that they were counted at. */
#include <math.h>

#include "base/sort.h"
#include "read/link/linker.h"

enum { FEW_RUNS = 256 };

DEFINE_ORDER(change_before, struct level_change, a->time < b->time)
DEFINE_ORDER(reading_before, struct counter_origin, a->time < b->time)

void settle_frequencies(struct device *device, level_list *changes)
{
    const struct device_setup *setup = device->setup;
    level_list *points = &device->frequencies;
    uint32_t nominal = (uint32_t)setup->nominal_mhz;
    array_sort(changes, change_before);
    array_push(points, (struct level_change){setup->span.start, nominal});
    if (changes->count && setup->anchor > setup->span.start)
        array_push(points, (struct level_change){setup->anchor, nominal});
    array_each (change, changes) {
        if (change->time <= array_last(points)->time)
            array_last(points)->value = change->value;
        else
            array_push(points, *change);
    }
    struct level_change last = {setup->span.end, array_last(points)->value};
    array_push(points, last);
    array_sort(points, change_before);
}

static float frequency_at(const struct device *device, instant time)
{
    const struct level_change key = {.time = time};
    size_t rank = sort_rank((const char *)device->frequencies.at, device->frequencies.count,
                            sizeof key, &key, change_before);
    uint32_t mhz = rank ? device->frequencies.at[rank - 1].value : 0;
    return mhz ? (float)mhz : (float)device->setup->nominal_mhz;
}

/* Until its own record comes, a task points at its blocks. */
static void attach(struct device *device, struct task *task, uint32_t index)
{
    struct counter_reading *all = device->counters.readings.at, *reading = &all[index];
    bool has_own = task->counters != NO_INDEX && !all[task->counters].blocks;
    uint32_t *blocks = has_own ? &all[task->counters].partner : &task->counters;
    if (reading->blocks && *blocks != NO_INDEX) {
        struct counter_values more = counter_values_of(&device->counters, index);
        more.busy = 0; /* blocks run at the same time */
        add_counter_values(&device->counters, *blocks, &more);
    } else if (reading->blocks) {
        *blocks = index;
    } else if (!has_own) {
        reading->partner = task->counters;
        task->counters = index;
    }
}

/* Far more cycles than all the cores could have counted while the task ran. */
static bool is_implausible(const struct device *device, const struct task *task)
{
    enum { MARGIN = 10, LONGEST_LATENCY_NS = 100000 };
    const struct counter_reading *reading = &device->counters.readings.at[task->counters];
    const uint32_t *cores = device->setup->cores;
    double possible = (double)(to_nanoseconds(task->duration) + LONGEST_LATENCY_NS) * reading->mhz /
                      NS_PER_US * MAX(cores[CORE_CUBE], cores[CORE_VECTOR]);
    return possible > 0 &&
           (double)counter_values_of(&device->counters, task->counters).cycles > MARGIN * possible;
}

/* For records without a time: the nth with some ids belongs to the nth kernel with them. */
struct run_order {
    struct map next_run;
    uint32_t *later_run;
};

static struct run_order order_runs(const struct profile *profile, const struct device *device)
{
    struct run_order runs = {.later_run = memory_zeroed(device->tasks.count, sizeof(uint32_t))};
    for (uint32_t i = device->tasks.count; i--;) {
        const struct task *task = &device->tasks.at[i];
        if (kernel_of(profile, launch_of(profile, task)) && task->entry_type != ENTRY_AI_CPU)
            runs.later_run[i] =
                map_put(&runs.next_run, pair_key(task->id.stream, task->id.task), i);
    }
    return runs;
}

static uint32_t take_run(struct run_order *runs, struct task_id id)
{
    uint32_t run = map_get(&runs->next_run, pair_key(id.stream, id.task));
    if (run != NO_INDEX && runs->later_run[run] != NO_INDEX)
        map_put(&runs->next_run, pair_key(id.stream, id.task), runs->later_run[run]);
    return run;
}

static void release_runs(struct run_order *runs)
{
    memory_release(runs->later_run);
    map_release(&runs->next_run);
}

/* One that finds no run stays before every task, and is counted as unlinked. */
static void date_readings(const struct profile *profile, struct device *device,
                          struct device_records *records)
{
    struct run_order runs = order_runs(profile, device);
    array_each (reading, &records->counter_origins) {
        uint32_t run = take_run(&runs, reading->id);
        if (run != NO_INDEX)
            reading->time = task_end(&device->tasks.at[run]);
    }
    release_runs(&runs);
}

/* The end of a task is rounded twice, hence the nanosecond. */
static bool has_ended(const struct task *task, instant time)
{
    return time > task_end(task) + 1;
}

/* It keeps the map small enough for the cache. */
static void forget_ended(struct map *latest_run, const struct device *device, instant time)
{
    struct map running = {0};
    for (size_t i = 0; i < latest_run->capacity; i++) {
        struct map_slot slot = latest_run->slots[i];
        if (slot.value != NO_INDEX && !has_ended(&device->tasks.at[slot.value], time))
            map_put(&running, slot.key, slot.value);
    }
    map_reserve(&running, 4 * running.count + FEW_RUNS * 4);
    map_release(latest_run);
    *latest_run = running;
}

static void attach_readings(struct linker *linker, struct device *device,
                            const struct device_records *records)
{
    struct map latest_run = {0};
    size_t tidy_at = FEW_RUNS;
    uint32_t next = 0;
    array_each (origin, &records->counter_origins) {
        struct counter_reading *reading = &device->counters.readings.at[origin->reading];
        for (; next < device->tasks.count && device->tasks.at[next].start <= origin->time; next++)
            if (task_runs_code(&device->tasks.at[next]))
                map_put(&latest_run, task_key(device->tasks.at[next].id, 0), next);
        if (latest_run.count > tidy_at) {
            forget_ended(&latest_run, device, origin->time);
            tidy_at = 2 * latest_run.count + FEW_RUNS;
        }
        uint32_t run = map_get(&latest_run, task_key(origin->id, 0));
        if (run != NO_INDEX && !has_ended(&device->tasks.at[run], origin->time)) {
            reading->mhz = frequency_at(device, origin->time);
            attach(device, &device->tasks.at[run], origin->reading);
        } else if (!reading->blocks) {
            linker->profile->links.counters_without_task++;
            if (origin->time == NO_INSTANT)
                count_imbalance(&linker->counters_without_task, device->setup->span.end);
            else if (origin->time >= device->setup->span.start || !linker->dropped_kernels)
                count_imbalance(&linker->counters_without_task, origin->time);
        }
    }
    map_release(&latest_run);
}

void join_counters(struct linker *linker, struct device *device, struct device_records *records)
{
    struct profile *profile = linker->profile;
    uint64_t implausible = 0;
    linker->counters_without_task = (struct imbalance){0};
    if (profile->setup.chip->task_log == LOG_HWTS)
        date_readings(profile, device, records);
    array_sort(&records->counter_origins, reading_before);
    attach_readings(linker, device, records);
    array_release(&records->counter_origins);
    array_each (task, &device->tasks) {
        if (task->counters != NO_INDEX && device->counters.readings.at[task->counters].blocks)
            task->counters = NO_INDEX;
        if (task->counters == NO_INDEX)
            continue;
        device->has_counters = true;
        implausible += is_implausible(device, task);
    }
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, device->setup->folder, implausible,
                   "a kernel's cycle count is implausible, far beyond its duration; it is written "
                   "as recorded");
    if (!device->has_counters || profile->metrics.columns.count)
        return;
    const char *unknown = plan_metrics(&profile->metrics, &profile->setup);
    if (unknown && *unknown)
        diagnose(&profile->diagnostics, SEVERITY_NOTE,
                 format_text("%s/sample.json", device->setup->folder),
                 format_text("unknown metric group %s; only cycles and core times are written",
                             unknown));
}

static double sum_events(const struct event_sum *sum, const struct event_list *events,
                         const struct event_reading *reading)
{
    double total = sum->count ? 0 : NAN;
    for (unsigned term = 0; term < sum->count; term++) {
        unsigned slot = 0;
        while (slot < events->count && events->codes[slot] != sum->terms[term].event)
            slot++;
        total += slot < events->count ? (double)reading->events[slot] * sum->terms[term].sign : NAN;
    }
    return total;
}

static double share(const struct event_sum *part, const struct event_sum *whole,
                    const struct event_list *events, const struct event_reading *reading)
{
    double all = sum_events(whole, events, reading);
    return sum_events(part, events, reading) * (all == 0 ? 0 : 1 / all);
}

/* The name of each reading's kernel. */
static text_id *name_readings(const struct profile *profile, const struct device *device,
                              const event_reading_list *readings)
{
    text_id *names = memory_zeroed(readings->count, sizeof *names);
    struct run_order runs = readings->count ? order_runs(profile, device) : (struct run_order){0};
    for (uint32_t i = 0; i < readings->count; i++) {
        uint32_t run = take_run(&runs, readings->at[i].id);
        names[i] = run == NO_INDEX ? TEXT_NA : task_name(profile, &device->tasks.at[run]);
    }
    release_runs(&runs);
    return names;
}

static void join_l2_readings(const struct profile *profile, struct device *device,
                             const event_reading_list *readings)
{
    const struct l2_formulas *l2 = &profile->setup.chip->l2;
    const struct event_list *events = &profile->setup.l2_events;
    const text_id *name = name_readings(profile, device, readings);
    array_each (reading, readings)
        array_push(&device->l2_results,
                   (struct l2_result){reading->id, *name++,
                                      share(&l2->hits, &l2->requests, events, reading),
                                      share(&l2->victims, &l2->requests, events, reading)});
}

void join_event_readings(struct linker *linker, struct device *device,
                         const struct device_records *records)
{
    static const struct event_sum LOOKUPS = {1, {{0x8a, 1}}}, HITS = {2, {{0x8c, 1}, {0x8d, 1}}},
                                  MISSES = {1, {{0x02, 1}}};
    const struct profile *profile = linker->profile;
    const struct event_list *events = &profile->setup.tlb_events;
    join_l2_readings(profile, device, &records->l2_readings);
    join_l2_readings(profile, device, &records->soc_l2_readings);
    const text_id *name = name_readings(profile, device, &records->tlb_readings);
    array_each (reading, &records->tlb_readings)
        array_push(&device->tlb_results,
                   (struct tlb_result){reading->id, *name++,
                                       share(&HITS, &LOOKUPS, events, reading),
                                       share(&MISSES, &LOOKUPS, events, reading)});
    name = name_readings(profile, device, &records->fault_readings);
    array_each (reading, &records->fault_readings)
        array_push(&device->page_faults,
                   (struct page_faults){reading->id, *name++, reading->events[0]});
}
