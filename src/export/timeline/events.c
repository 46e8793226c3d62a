#include "export/timeline/events.h"

/* Ends the name. The time is text, because a double cannot hold it. */
static inline void put_place(struct events *events, struct track_id track, instant time)
{
    struct buffer *out = events->out;
    put_text(out, "\",\"pid\":");
    put_unsigned(out, track.pid);
    put_text(out, ",\"tid\":");
    put_signed(out, track.tid);
    put_text(out, ",\"ts\":\"");
    put_thousandths(out, time);
    put_char(out, '"');
}

void open_slice(struct events *events, struct track_id track, instant start, picoseconds duration,
                const char *category)
{
    struct buffer *out = events->out;
    put_place(events, track, start);
    put_text(out, ",\"dur\":");
    put_thousandths(out, to_nanoseconds(duration));
    if (category) {
        put_text(out, ",\"cat\":");
        put_json_string(out, category);
    }
    put_text(out, ",\"ph\":\"X\",\"args\":{");
}

void open_event(struct events *events, struct track_id track, instant time, char phase,
                const char *members)
{
    put_place(events, track, time);
    put_text(events->out, members);
    put_text(events->out, ",\"ph\":\"");
    put_char(events->out, phase);
    put_text(events->out, "\",\"args\":{");
}

void open_counter(struct events *events, struct track_id track, instant time)
{
    open_event(events, track, time, 'C', "");
}

static void begin_flow(struct events *events, struct track_id track, instant time, uint64_t id)
{
    begin_event(events);
    put_text(events->out, "HostToDevice");
    put_unsigned(events->out, id);
    put_place(events, track, time);
    put_text(events->out, ",\"cat\":\"HostToDevice\",\"id\":\"");
    put_unsigned(events->out, id);
}

void put_flow_start(struct events *events, struct track_id track, instant time, uint64_t id)
{
    begin_flow(events, track, time, id);
    put_text(events->out, "\",\"ph\":\"s\"}");
}

void put_flow_end(struct events *events, struct track_id track, instant time, uint64_t id)
{
    begin_flow(events, track, time, id);
    put_text(events->out, "\",\"ph\":\"f\",\"bp\":\"e\"}");
}
