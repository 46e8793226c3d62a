#include "export/timeline/metadata.h"

#include <inttypes.h>

#include "base/number.h"
#include "export/timeline/survey.h"
#include "io/escape.h"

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

void put_metadata(struct buffer *out, const struct timeline *timeline)
{
    if (timeline->survey && timeline->survey->for_perfetto) {
        put_for_perfetto(out, timeline);
        return;
    }
    array_each (declared, &timeline->declarations)
        put_declaration(out, *declared);
}
