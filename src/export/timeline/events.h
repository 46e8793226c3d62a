/* The events of a timeline. One is written in three steps:
 *     begin_event, then the name's text into events->out
 *     one of the open_ functions, then any arg_ functions
 *     end_event
 * Keys are literals that need no escaping; inlining makes each a constant copy. */
#pragma once

#include "export/timeline/survey.h"
#include "io/escape.h"

#define EVENT_INLINE static inline __attribute__((always_inline))

/* For its name, which the caller puts into the buffer that this returns. */
EVENT_INLINE struct buffer *begin_event(struct events *events)
{
    events->count++;
    put_text(events->out, ",\n{\"name\":\"");
    return events->out;
}

EVENT_INLINE void put_name(struct events *events, text_id text)
{
    const struct bytes *escaped = &events->exporter->as_json[text];
    put_bytes(events->out, escaped->at, escaped->size);
}

/* `category` may be NULL. */
void open_slice(struct events *events, struct track_id track, instant start, picoseconds duration,
                const char *category);
/* `members` is as for open_event. */
void open_slice_with(struct events *events, struct track_id track, instant start,
                     picoseconds duration, const char *members);
void open_counter(struct events *events, struct track_id track, instant time);
/* Any other phase; `members` is empty, or JSON members that each start with a comma. */
void open_event(struct events *events, struct track_id track, instant time, char phase,
                const char *members);

EVENT_INLINE void end_event(struct events *events)
{
    events->out->size -= events->out->at[events->out->size - 1] == ',';
    put_text(events->out, "}}");
}

EVENT_INLINE void arg_key(struct events *events, const char *key)
{
    size_t length = strlen(key);
    char *to = buffer_room(events->out, length + 3);
    events->out->size += length + 3;
    to[0] = '"';
    memcpy(to + 1, key, length); // NOLINT(bugprone-not-null-terminated-result): a buffer has no NUL
    to[length + 1] = '"';
    to[length + 2] = ':';
}

EVENT_INLINE void arg_integer(struct events *events, const char *key, int64_t value)
{
    arg_key(events, key);
    put_signed(events->out, value);
    put_char(events->out, ',');
}

EVENT_INLINE void arg_unsigned(struct events *events, const char *key, uint64_t value)
{
    arg_key(events, key);
    put_unsigned(events->out, value);
    put_char(events->out, ',');
}

EVENT_INLINE void arg_real(struct events *events, const char *key, double value)
{
    arg_key(events, key);
    put_real(events->out, value, 6);
    put_char(events->out, ',');
}

/* A string argument: its escaped text goes between these two. */
EVENT_INLINE struct buffer *begin_string(struct events *events, const char *key)
{
    arg_key(events, key);
    put_char(events->out, '"');
    return events->out;
}

EVENT_INLINE void end_string(struct events *events)
{
    put_text(events->out, "\",");
}

EVENT_INLINE void arg_text(struct events *events, const char *key, text_id text)
{
    begin_string(events, key);
    put_name(events, text);
    end_string(events);
}

EVENT_INLINE void arg_string(struct events *events, const char *key, const char *text)
{
    put_json_content(begin_string(events, key), text);
    end_string(events);
}

EVENT_INLINE void arg_term(struct events *events, const char *key, const struct term *terms,
                           uint32_t code)
{
    put_term(begin_string(events, key), terms, code);
    end_string(events);
}

/* A call's index, or -1. */
EVENT_INLINE void arg_connection(struct events *events, uint32_t call)
{
    arg_integer(events, "connection_id", call_number(events->exporter->profile, call));
}

/* FLOW_KINDS if no kind has that category. */
enum flow_kind flow_kind_of(const char *category);
/* One end of an arrow, as a whole event. */
void put_flow(struct events *events, enum flow_kind kind, uint64_t id, struct flow_point point,
              bool is_end);

/* Those of an arrow from a call to what it launched. */
static inline void put_flow_start(struct events *events, struct track_id track, instant time,
                                  uint64_t id)
{
    put_flow(events, FLOW_LAUNCH, id, (struct flow_point){track, time}, false);
}

static inline void put_flow_end(struct events *events, struct track_id track, instant time,
                                uint64_t id)
{
    put_flow(events, FLOW_LAUNCH, id, (struct flow_point){track, time}, true);
}

/* Those that Perfetto cannot draw, even with the clocks set right. */
uint32_t count_backward_flows(const struct timeline *timeline);
/* Both ends for each of the survey's. */
put_item_events put_perfetto_flow;

/* Begins a slice that has one of the profile's texts for its name, and no category. */
EVENT_INLINE void open_named(struct events *events, text_id name, struct track_id track,
                             instant start, picoseconds duration)
{
    begin_event(events);
    put_name(events, name);
    open_slice(events, track, start, duration, NULL);
}
