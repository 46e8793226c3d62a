/* One event of a timeline in the Trace Event Format, as stream_json hands it over. */
#pragma once

#include "base/time.h"
#include "io/json_stream.h"

/* Texts are "" where a member is absent. */
struct timeline_event {
    const char *name, *category, *id;
    const struct node *args;
    int64_t pid, tid;     /* one that is no number gets a negative one, from its text */
    instant start;        /* NO_INSTANT unless it is a time */
    picoseconds duration; /* 0 if absent; NO_INSTANT if it is no duration */
    char phase;
};

/* False unless the node is an object with a phase. */
bool read_timeline_event(const struct node *node, struct timeline_event *event);

/* Microseconds, exactly, where a double would round them. NO_INSTANT unless they are a time. */
instant parse_event_time(const char *text);
/* A number that may end in ".0". `otherwise` if it is not whole, or negative. */
uint64_t whole_or(const char *text, uint64_t otherwise);

static inline struct interval event_span(const struct timeline_event *event)
{
    return (struct interval){event->start, event->start + to_nanoseconds(event->duration)};
}

/* Of a bare array, or of one under "traceEvents". */
struct stream_result stream_timeline_events(const char *path,
                                            void (*take)(void *context, const struct node *node),
                                            void *context);
