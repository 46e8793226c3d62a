#include "export/timeline/timeline.h"

#include <inttypes.h>

#include "base/escape.h"

struct timeline *timeline_create(const struct exporter *exporter)
{
    struct timeline *timeline = memory_zeroed(1, sizeof *timeline);
    timeline->exporter = exporter;
    return timeline;
}

void add_timeline(struct timeline *timeline, document_list *documents, const char *name)
{
    if (!timeline->metadata.size)
        return;
    struct document *document = add_document(timeline->exporter, documents, name, "json");
    timeline->metadata.at[0] = '['; /* every event starts with a comma */
    document->head = buffer_text(&timeline->metadata);
    document->tail = "\n]\n";
    document->order = APPEARS_FIRST;
    document->slice_bytes = timeline->exporter->options->slice_bytes;
    array_each (section, &timeline->sections)
        array_push(&document->sections, *section);
}

static struct buffer *begin_metadata(struct timeline *timeline, const char *name,
                                     struct track_id track, const char *key)
{
    put_format(&timeline->metadata,
               ",\n{\"name\":\"%s\",\"pid\":%u,\"tid\":%" PRId64 ",\"ph\":\"M\",\"args\":{\"%s\":",
               name, track.pid, track.tid, key);
    return &timeline->metadata;
}

static void describe(struct timeline *timeline, const char *name, struct track_id track,
                     const char *key, const char *text)
{
    put_json_string(begin_metadata(timeline, name, track, key), text);
    put_text(&timeline->metadata, "}}");
}

static void place(struct timeline *timeline, const char *name, struct track_id track, int64_t index)
{
    put_signed(begin_metadata(timeline, name, track, "sort_index"), index);
    put_text(&timeline->metadata, "}}");
}

uint32_t declare_process(struct timeline *timeline, const char *name, unsigned sort_index,
                         const struct device_setup *device)
{
    enum { HOST_NUMBER = 31 };
    uint32_t process = device ? device->pid : timeline->exporter->profile->setup.pid;
    struct track_id track = {process << 10 | sort_index << 5 | (device ? device->id : HOST_NUMBER),
                             0};
    if (map_put(&timeline->declared, pair_key(track.pid, UINT32_MAX), 0) == NO_INDEX) {
        describe(timeline, "process_name", track, "name", name);
        describe(timeline, "process_labels", track, "labels",
                 device ? format_text("NPU %u", device->id) : "CPU");
        place(timeline, "process_sort_index", track, sort_index);
    }
    return track.pid;
}

bool is_declared(const struct timeline *timeline, struct track_id track)
{
    return map_get(&timeline->declared, pair_key(track.pid, (uint32_t)track.tid)) != NO_INDEX;
}

void name_thread(struct timeline *timeline, struct track_id track, const char *name)
{
    if (map_put(&timeline->declared, pair_key(track.pid, (uint32_t)track.tid), 0) == NO_INDEX)
        describe(timeline, "thread_name", track, "name", name);
}

void declare_thread(struct timeline *timeline, struct track_id track, const char *name)
{
    if (is_declared(timeline, track))
        return;
    name_thread(timeline, track, name);
    place(timeline, "thread_sort_index", track, track.tid);
}

void declare_numbered(struct timeline *timeline, struct track_id track, const char *word)
{
    if (!is_declared(timeline, track))
        declare_thread(timeline, track, format_text("%s %" PRId64, word, track.tid));
}

uint64_t reserve_flows(struct timeline *timeline, uint64_t count)
{
    timeline->reserved_flows += count;
    return timeline->exporter->profile->calls.count + timeline->reserved_flows - count;
}

struct event_source {
    const struct exporter *exporter;
    put_item_events *put_item;
    max_align_t context[];
};

static uint32_t render(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct event_source *source = context;
    struct events events = {out, source->exporter, 0};
    for (size_t i = first; i < end; i++)
        source->put_item(&events, source->context, i);
    return events.count;
}

void add_events(struct timeline *timeline, size_t count, put_item_events *put_item,
                const void *context, size_t context_size)
{
    struct event_source *source = memory_zeroed(1, sizeof *source + context_size);
    source->exporter = timeline->exporter;
    source->put_item = put_item;
    memcpy(source->context, context, context_size);
    array_push(&timeline->sections, (struct section){count, render, source});
}
