/* The Communication layer: a thread for each group's collectives, then one for each of its planes.
 */
#include "analyze/bandwidth.h"
#include "base/sort.h"
#include "export/timeline/events.h"
#include "export/timeline/layers.h"

struct group_threads {
    const struct collective *sample;
    uint32_t first_task;
    int32_t last_plane;
    int64_t first_thread;
};

struct communication_layer {
    const struct device *device;
    uint32_t pid, host_pid;
    ARRAY(struct group_threads) groups;
    struct map group_of_key;
    uint64_t first_flow;
    shared_rate_list rates;
};

static uint64_t group_key(const struct collective *collective)
{
    return pair_key(collective->request.group, collective->fused);
}

static struct track_id plane_track(const struct communication_layer *layer, uint32_t collective,
                                   int32_t plane)
{
    uint32_t group =
        map_get(&layer->group_of_key, group_key(&layer->device->collectives.at[collective]));
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every collective has a group
    return (struct track_id){layer->pid, layer->groups.at[group].first_thread + plane + 1};
}

static void arg_answer(struct events *events, const char *key, int8_t answer)
{
    arg_string(events, key, answer > 0 ? "yes" : "no");
}

static void put_collective(struct events *events, const void *context, size_t index)
{
    const struct communication_layer *layer = context;
    const struct collective *collective = &layer->device->collectives.at[index];
    struct track_id track = plane_track(layer, (uint32_t)index, NO_PLANE);
    open_named(events, collective->name, track, collective->span.start,
               span_duration(collective->span));
    arg_unsigned(events, "rank_size", collective->ranks);
    arg_connection(events, collective->call);
    arg_unsigned(events, "model id", collective->model);
    arg_term(events, "data_type", COMM_DATA_TYPES, collective->request.data_type);
    arg_text(events, "alg_type", collective->request.algorithm);
    arg_unsigned(events, "count",
                 collective->request.count == UINT64_MAX ? UINT32_MAX : collective->request.count);
    arg_answer(events, "relay", collective->request.relay);
    arg_answer(events, "retry", collective->request.retry);
    end_event(events);
    if (collective->call == NO_INDEX)
        return;
    uint64_t flow = (uint64_t)call_number(events->exporter->profile, collective->call);
    if (events->exporter->dialect.flow_per_task) {
        const struct call *call = &events->exporter->profile->calls.at[collective->call];
        flow = layer->first_flow + index;
        put_flow_start(
            events,
            (struct track_id){layer->host_pid, site_of(events->exporter->profile, call)->thread},
            call->start, flow);
    }
    put_flow_end(events, track, collective->span.start, flow);
}

static void put_transfer(struct events *events, const void *context, size_t index)
{
    const struct communication_layer *layer = context;
    const struct transfer *transfer = &layer->device->transfers.at[index];
    const struct task *task = &layer->device->tasks.at[transfer->task];
    const struct movement *movement = movement_of(events->exporter->profile, transfer);
    if (transfer->plane == NO_PLANE)
        return;
    open_named(events, movement->name, plane_track(layer, transfer->collective, transfer->plane),
               task->start, task->duration);
    put_unsigned(begin_string(events, "notify_id"), movement->notify);
    end_string(events);
    arg_real(events, "duration estimated(us)", movement->estimated_us);
    arg_unsigned(events, "stream id", task->id.stream);
    arg_unsigned(events, "task id", task->id.task);
    arg_unsigned(events, "context id", context_number(task->id));
    arg_text(events, "task type", movement->name);
    arg_unsigned(events, "src rank", movement->local_rank);
    arg_unsigned(events, "dst rank", movement->remote_rank);
    arg_term(events, "transport type", COMM_TRANSPORTS, movement->transport);
    arg_unsigned(events, "size(Byte)", movement->bytes);
    arg_term(events, "data type", COMM_DATA_TYPES, movement->data_type);
    arg_term(events, "link type", COMM_LINKS, movement->link);
    arg_real(events, "bandwidth(GB/s)",
             transfer_rate(events->exporter->profile, layer->device, &layer->rates, transfer));
    arg_unsigned(events, "model id", layer->device->collectives.at[transfer->collective].model);
    end_event(events);
}

DEFINE_ORDER(group_before, struct group_threads,
             a->sample->fused != b->sample->fused ? a->sample->fused
                                                  : a->first_task < b->first_task)

/* Groups are in the order in which they first ran, those of fused operators first. */
static void find_groups(struct communication_layer *layer)
{
    const struct device *device = layer->device;
    array_each (transfer, &device->transfers) {
        const struct collective *collective = &device->collectives.at[transfer->collective];
        struct group_threads *group =
            map_element(&layer->group_of_key, group_key(collective), &layer->groups,
                        (struct group_threads){.sample = collective, .first_task = transfer->task});
        group->last_plane = MAX(group->last_plane, transfer->plane);
        group->first_task = MIN(group->first_task, transfer->task);
    }
    array_each (collective, &device->collectives) /* exported files may list no transfers */
        (void)map_element(&layer->group_of_key, group_key(collective), &layer->groups,
                          (struct group_threads){.sample = collective, .first_task = NO_INDEX});
    array_sort(&layer->groups, group_before);
    array_each (group, &layer->groups)
        map_put(&layer->group_of_key, group_key(group->sample), array_index(&layer->groups, group));
}

static void declare_threads(struct timeline *timeline, struct communication_layer *layer,
                            int64_t *next_thread)
{
    array_each (group, &layer->groups) {
        text_id name = group->sample->request.group;
        group->first_thread = *next_thread;
        *next_thread += group->last_plane + 2;
        declare_thread(timeline, (struct track_id){layer->pid, group->first_thread},
                       name == TEXT_NA
                           ? "Communication"
                           : format_text("Group %s Communication",
                                         profile_text(timeline->exporter->profile, name)));
    }
    array_each (transfer, &layer->device->transfers) {
        int32_t plane = MAX(transfer->plane, 0);
        struct track_id track = plane_track(layer, transfer->collective, plane);
        if (!is_declared(timeline, track))
            declare_thread(timeline, track, format_text("Plane %d", plane));
    }
}

void add_communication_layer(struct timeline *timeline)
{
    const struct profile *profile = timeline->exporter->profile;
    int64_t next_thread = 0;
    timeline->collective_tracks = memory_zeroed(profile->devices.count, sizeof(struct track_id *));
    array_each (device, &profile->devices) {
        if (!device->collectives.count)
            continue;
        struct communication_layer layer = {
            .device = device,
            .pid = declare_process(timeline, "Communication",
                                   timeline->exporter->dialect.communication_sort_index,
                                   device->setup),
            .host_pid = profile->calls.count ? declare_call_process(timeline) : 0,
            .first_flow = reserve_flows(timeline, device->collectives.count),
            .rates = measure_shared_rates(profile, device)};
        find_groups(&layer);
        declare_threads(timeline, &layer, &next_thread);
        struct track_id *tracks = memory_resize(NULL, device->collectives.count, sizeof *tracks);
        for (uint32_t i = 0; i < device->collectives.count; i++)
            tracks[i] = plane_track(&layer, i, NO_PLANE);
        timeline->collective_tracks[array_index(&profile->devices, device)] = tracks;
        add_events(timeline, device->collectives.count, put_collective, &layer, sizeof layer);
        add_events(timeline, device->transfers.count, put_transfer, &layer, sizeof layer);
    }
}
