#include "export/timeline/timeline.h"

#include <inttypes.h>

struct timeline *timeline_create(const struct exporter *exporter)
{
    return lasting((struct timeline){.exporter = exporter});
}

static void declare(struct timeline *timeline, uint64_t key, struct declaration declaration)
{
    (void)map_element(&timeline->declared, key, &timeline->declarations, declaration);
}

void declare_pid(struct timeline *timeline, uint32_t pid, const char *name, unsigned sort_index,
                 const char *label)
{
    declare(timeline, pair_key(pid, UINT32_MAX),
            (struct declaration){{pid, 0}, name, label, sort_index, true});
}

uint32_t declare_process(struct timeline *timeline, const char *name, unsigned sort_index,
                         const struct device_setup *device)
{
    enum { HOST_NUMBER = 31 };
    uint32_t process = device ? device->pid : timeline->exporter->profile->setup.pid;
    uint32_t pid = layer_pid(process, sort_index, device ? device->id : HOST_NUMBER);
    array_each (owner, &timeline->exporter->profile->devices)
        if (owner->setup == device && owner->clock_offset)
            map_put(&timeline->device_of_pid, pid,
                    array_index(&timeline->exporter->profile->devices, owner));
    if (!is_hidden_layer(timeline->exporter, name))
        declare_pid(timeline, pid, name, sort_index,
                    device ? format_text("NPU %u", device->id) : "CPU");
    return pid;
}

bool is_declared(const struct timeline *timeline, struct track_id track)
{
    return map_get(&timeline->declared, track_key(track)) != NO_INDEX;
}

void name_thread(struct timeline *timeline, struct track_id track, const char *name)
{
    declare(timeline, track_key(track), (struct declaration){track, .name = name});
}

void place_thread(struct timeline *timeline, struct track_id track, const char *name,
                  int64_t sort_index)
{
    declare(timeline, track_key(track), (struct declaration){track, name, NULL, sort_index, true});
}

void declare_thread(struct timeline *timeline, struct track_id track, const char *name)
{
    place_thread(timeline, track, name, track.tid);
}

void declare_numbered(struct timeline *timeline, struct track_id track, const char *word)
{
    if (!is_declared(timeline, track))
        declare_thread(timeline, track, format_text("%s %" PRId64, word, track.tid));
}

uint64_t reserve_flows(struct timeline *timeline, uint64_t count)
{
    timeline->reserved_flows += count;
    return (uint64_t)count_calls(timeline->exporter->profile) + timeline->reserved_flows - count;
}

struct event_source {
    const struct timeline *timeline;
    put_item_events *put_item;
    max_align_t context[];
};

static uint32_t render(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct event_source *source = context;
    struct events events = {
        .out = out, .exporter = source->timeline->exporter, .survey = source->timeline->survey};
    for (size_t i = first; i < end; i++)
        source->put_item(&events, source->context, i);
    return events.count;
}

void add_events(struct timeline *timeline, size_t count, put_item_events *put_item,
                const void *context, size_t context_size)
{
    struct event_source *source = memory_zeroed(1, sizeof *source + context_size);
    source->timeline = timeline;
    source->put_item = put_item;
    memcpy(source->context, context, context_size);
    array_push(&timeline->sections, (struct section){count, render, source});
}
