#include "export/timeline/trace_file.h"

#include <inttypes.h>

#include "export/timeline/events.h"

static void begin(struct buffer *out, const char *name, struct track_id track, const char *key)
{
    put_format(out,
               ",\n{\"name\":\"%s\",\"pid\":%u,\"tid\":%" PRId64 ",\"ph\":\"M\",\"args\":{\"%s\":",
               name, track.pid, track.tid, key);
}

static void describe(struct buffer *out, const char *name, struct track_id track, const char *key,
                     const char *text)
{
    begin(out, name, track, key);
    put_json_string(out, text);
    put_text(out, "}}");
}

static void put_declaration(struct buffer *out, struct declaration row)
{
    describe(out, row.label ? "process_name" : "thread_name", row.track, "name", row.name);
    if (row.label)
        describe(out, "process_labels", row.track, "labels", row.label);
    if (!row.is_sorted)
        return;
    begin(out, row.label ? "process_sort_index" : "thread_sort_index", row.track, "sort_index");
    put_signed(out, row.sort_index);
    put_text(out, "}}");
}

static void put_for_perfetto(struct buffer *out, const struct timeline *timeline)
{
    const struct survey *survey = timeline->survey;
    array_each (declared, &timeline->declarations) {
        struct declaration process = *declared;
        process.track.pid = perfetto_pid(survey, process.track.pid);
        if (process.label && process.track.pid)
            put_declaration(out, process);
    }
    array_each (lane, &survey->lanes) {
        uint32_t declared = map_get(&timeline->declared, track_key(lane->track));
        if (declared == NO_INDEX)
            continue;
        struct declaration thread = timeline->declarations.at[declared];
        thread.track = lane_track(survey, array_index(&survey->lanes, lane));
        if (lane->number)
            thread.name = format_text("%s (%u)", thread.name, lane->number + 1);
        put_declaration(out, thread);
    }
}

/* The events that name and order the processes and threads. Each starts with a comma. */
static void put_metadata(struct buffer *out, const struct timeline *timeline)
{
    if (timeline->survey && timeline->survey->for_perfetto) {
        put_for_perfetto(out, timeline);
        return;
    }
    array_each (declared, &timeline->declarations)
        put_declaration(out, *declared);
}

static void run_survey(struct timeline *timeline, bool for_perfetto)
{
    enum { ITEMS_AT_ONCE = 500 };
    struct buffer discarded = {0};
    timeline->survey = lasting((struct survey){for_perfetto, true, .base = INT64_MAX,
                                               .device_of_pid = &timeline->device_of_pid});
    array_each (section, &timeline->sections) {
        for (size_t first = 0; first < section->count; first += ITEMS_AT_ONCE) {
            discarded.size = 0;
            section->render(section->context, &discarded, first,
                            MIN(first + ITEMS_AT_ONCE, section->count));
            scope_report(0, 0);
        }
    }
    buffer_release(&discarded);
    finish_survey(timeline->survey);
}

/* NULL if the timeline is empty. */
static struct document *add_file(struct timeline *timeline, document_list *documents,
                                 const char *name, const char *opening)
{
    struct buffer metadata = {0};
    put_metadata(&metadata, timeline);
    if (!metadata.size)
        return NULL;
    struct document *document = add_document(timeline->exporter, documents, name, "json");
    document->head = format_text("%s%s", opening, buffer_text(&metadata) + 1); /* without a comma */
    document->tail = "\n]\n";
    document->order = APPEARS_FIRST;
    array_append(&document->sections, &timeline->sections);
    return document;
}

void add_timeline(struct timeline *timeline, document_list *documents, const char *name)
{
    const struct exporter *exporter = timeline->exporter;
    if (exporter->profile->window.text || exporter->options->hidden_layers.count)
        run_survey(timeline, false);
    struct document *document = add_file(timeline, documents, name, "[");
    if (document)
        document->slice_bytes = exporter->options->slice_bytes;
}

void add_perfetto_timeline(struct timeline *timeline, document_list *documents, const char *name)
{
    struct buffer opening = {0};
    run_survey(timeline, true);
    add_events(timeline, timeline->survey->ends.count, put_perfetto_flow, "", 0);
    put_text(&opening, "{\"displayTimeUnit\":\"ns\",\"metadata\":{\"base_time_us\":\"");
    put_thousandths(&opening, timeline->survey->base);
    put_text(&opening, "\",\"clock_offsets_us\":{");
    array_each (device, &timeline->exporter->profile->devices) {
        put_format(&opening,
                   "%s\"NPU %u\":", device > timeline->exporter->profile->devices.at ? "," : "",
                   device->setup->id);
        put_thousandths(&opening, device->clock_offset);
    }
    put_format(&opening, "},\"flows_left_out\":%u},\"traceEvents\":[",
               count_backward_flows(timeline));
    struct document *document = add_file(timeline, documents, name, buffer_text(&opening));
    if (!document)
        return;
    document->tail = "\n]}\n";
    document->gzip = true;
}
