#include "read/link/collectives.h"

#include "base/number.h"
#include "base/sort.h"

static void gather_host_transfers(struct gathering *gathering)
{
    struct linker *linker = gathering->linker;
    const struct profile *profile = linker->profile;
    struct device *device = gathering->device;
    uint32_t *runs = memory_zeroed(profile->launches.count, sizeof *runs);
    array_each (task, &device->tasks) {
        const struct launch *launch = launch_of(profile, task);
        if (launch->movement == NO_INDEX || launch->flags & LAUNCH_HAS_CONTEXTS)
            continue;
        const struct planned_collective *plan =
            &linker->plans.at[map_get(&linker->plan_of_call, launch->call)];
        const struct movement *movement = interned(&profile->movements, launch->movement);
        uint32_t run = ++runs[task->launch];
        struct gathered *gathered = map_element(
            &gathering->by_call_and_run, pair_key(launch->call, run), &gathering->collectives,
            (struct gathered){{.request = plan->request,
                               plan->name,
                               plan->op_type,
                               launch->call,
                               kind_of_launch(profile, launch)->model},
                              run});
        struct collective *collective = &gathered->collective;
        if (movement->reported) {
            collective->ranks = movement->ranks;
            collective->request.group_hash = movement->group_hash;
            collective->request.group = movement->group;
        }
        array_push(&device->transfers,
                   (struct transfer){array_index(&device->tasks, task), launch->movement,
                                     array_index(&gathering->collectives, gathered),
                                     movement->plane,
                                     .is_master = launch->flags & LAUNCH_ON_MAIN_STREAM});
    }
    memory_release(runs);
}

/* The masters bound a collective; if none was logged, all its tasks do. When the AI CPU drives one
 * for the host, the host's own masters wait around the rest. */
static void measure_spans(struct gathering *gathering)
{
    const struct device *device = gathering->device;
    array_each (gathered, &gathering->collectives)
        gathered->collective.span = (struct interval){INT64_MAX, NO_INSTANT};
    bool *bounded = memory_zeroed(gathering->collectives.count, sizeof *bounded);
    for (int masters = 1; masters >= 0; masters--) {
        array_each (transfer, &device->transfers) {
            struct collective *collective =
                &gathering->collectives.at[transfer->collective].collective;
            const struct task *task = &device->tasks.at[transfer->task];
            if (masters ? !transfer->is_master ||
                              !(collective->fused ||
                                launch_of(gathering->linker->profile, task)->movement != NO_INDEX)
                        : bounded[transfer->collective])
                continue;
            bounded[transfer->collective] = masters;
            collective->span.start = MIN(collective->span.start, task->start);
            collective->span.end = MAX(collective->span.end, task_end(task));
        }
    }
    memory_release(bounded);
}

struct ranked {
    int64_t key;
    uint32_t index;
};

DEFINE_ORDER(rank_before, struct ranked, a->key < b->key)

static uint32_t series_of(const struct profile *profile, const struct collective *collective)
{
    return (strstr(profile_text(profile, collective->name), "AicpuKernel") != NULL) +
           2U * collective->fused;
}

uint32_t series_place(struct collective_counts *counts, const struct profile *profile,
                      const struct collective *collective)
{
    char *name = format_text("%u %s", series_of(profile, collective),
                             profile_text(profile, collective->request.group_hash));
    uint32_t place = intern(&counts->series, name, strlen(name));
    if (place == counts->counts.count)
        array_push(&counts->counts, 0);
    memory_release(name);
    return place;
}

static uint32_t count_earlier(struct linker *linker, const struct collective *collective)
{
    struct collective_counts *earlier = &linker->rest->earlier_collectives;
    uint32_t place = series_place(earlier, linker->profile, collective);
    return earlier->counts.at[place];
}

/* NAME_<last three digits of the group's hash>_<place in the group>_<run> */
static void name_collectives(struct gathering *gathering)
{
    struct profile *profile = gathering->linker->profile;
    struct transfer_place {
        uint32_t call, number;
    };
    ARRAY(struct transfer_place) places = {0};
    ARRAY(struct ranked) by_call = {0};
    struct map place_of_group = {0};
    struct buffer name = {0};
    array_each (gathered, &gathering->collectives)
        array_push(&by_call, (struct ranked){gathered->collective.call,
                                             array_index(&gathering->collectives, gathered)});
    array_sort(&by_call, rank_before);
    array_each (ranked, &by_call) {
        struct gathered *gathered = &gathering->collectives.at[ranked->index];
        struct collective *collective = &gathered->collective;
        const char *base = profile_text(profile, collective->name);
        const char *group = profile_text(profile, collective->request.group_hash);
        uint32_t series = series_of(profile, collective);
        struct transfer_place *place =
            map_element(&place_of_group, pair_key(collective->request.group_hash, series), &places,
                        (struct transfer_place){collective->call,
                                                count_earlier(gathering->linker, collective)});
        place->number += place->call != collective->call;
        place->call = collective->call;
        collective->point_to_point = strcasestr(base, "send") || strcasestr(base, "receive");
        name.size = 0;
        put_text(&name, base);
        put_char(&name, '_');
        put_text(&name, group + MAX(strlen(group), 3) - 3);
        put_char(&name, '_');
        put_unsigned(&name, place->number);
        put_char(&name, '_');
        put_unsigned(&name, gathered->run);
        collective->name = text_add_bytes(&profile->texts, name.at, name.size);
    }
    array_release(&by_call);
}

DEFINE_ORDER(transfer_before, struct transfer,
             a->collective != b->collective ? a->collective < b->collective
             : a->plane != b->plane         ? a->plane < b->plane
                                            : a->task < b->task)

static void store_by_start(struct gathering *gathering)
{
    struct device *device = gathering->device;
    ARRAY(struct ranked) by_start = {0};
    uint32_t *new_index = memory_zeroed(gathering->collectives.count, sizeof *new_index);
    array_each (gathered, &gathering->collectives)
        if (gathered->collective.span.end != NO_INSTANT)
            array_push(&by_start, (struct ranked){gathered->collective.span.start,
                                                  array_index(&gathering->collectives, gathered)});
    array_sort(&by_start, rank_before);
    array_each (ranked, &by_start) {
        new_index[ranked->index] = device->collectives.count;
        array_push(&device->collectives, gathering->collectives.at[ranked->index].collective);
    }
    array_each (transfer, &device->transfers)
        transfer->collective = new_index[transfer->collective];
    array_sort(&device->transfers, transfer_before);
    array_each (transfer, &device->transfers) {
        struct collective *collective = &device->collectives.at[transfer->collective];
        if (!collective->transfer_count++)
            collective->first_transfer = array_index(&device->transfers, transfer);
    }
    array_release(&by_start);
    array_release(&gathering->collectives);
    memory_release(new_index);
}

void make_collectives(struct linker *linker, struct device *device, struct device_records *records)
{
    struct gathering gathering = {.linker = linker, .device = device};
    gather_host_transfers(&gathering);
    gather_aicpu_transfers(&gathering, records);
    if (linker->records->host_damaged)
        gather_nameless_transfers(&gathering);
    map_release(&gathering.by_call_and_run);
    measure_spans(&gathering);
    name_collectives(&gathering);
    store_by_start(&gathering);
}
