#include "tools/hosttrace/reader.h"

#include <inttypes.h>

#include "base/words.h"
#include "tools/hosttrace/lines.h"
#include "tools/hosttrace/replay.h"
#include "tools/hosttrace/scan.h"

enum {
    MOST_EVENT_NAMES = 16384,
    LONGEST_PREAMBLE = 64 << 20, /* a systrace page starts with a few MB of script */
    CLOCK_SKEW_NS = 100000,
    LEAP_NS = 100000000,
};

struct trace_reader {
    struct machine *machine;
    struct trace_counts *reading;
    struct trace_lines lines;
    bool started, in_page;
    const char *hint; /* why the first damaged line is, if we can tell */
    /* A line whose time leaps ahead waits for the next, which shows whether to believe it. */
    struct buffer held;
    uint64_t held_number;
    int64_t held_time;
};

const char *trace_name(const char *path)
{
    return same_text(path, "-") ? "stdin" : path;
}

static void count_line(struct line_count *lines, uint64_t number)
{
    if (!lines->count++)
        lines->first = number;
}

static void add_to_count(uint64_t *count, uint64_t more)
{
    *count = MIN(*count + more, (uint64_t)INT64_MAX);
}

/* CPU:2 [LOST 17 EVENTS] from the kernel, CPU:2 [17 EVENTS DROPPED] from trace-cmd. */
static bool read_loss(struct trace_reader *reader, struct line_scan scan)
{
    uint32_t cpu;
    uint64_t count = 0;
    if (!take_through(&scan, "CPU:") || !take_below(&scan, MOST_CPUS, &cpu) || !take(&scan, " ["))
        return false;
    take(&scan, "LOST ");
    take_count(&scan, &count);
    skip_blanks(&scan);
    if (!take(&scan, "EVENTS"))
        return false;
    reader->reading->losses++;
    add_to_count(&reader->reading->lost_events, count);
    replay_loss(reader->machine, cpu);
    return true;
}

static void read_comment(struct trace_reader *reader, struct line_scan scan)
{
    uint64_t kept, written;
    if (take(&scan, "# entries-in-buffer/entries-written: ") && take_count(&scan, &kept) &&
        take(&scan, "/") && take_count(&scan, &written) && written > kept) {
        add_to_count(&reader->reading->overwritten_events, written - kept);
        reader->machine->ragged_start = true;
    }
}

/* What the tools print around events. */
static bool is_banner(struct line_scan scan)
{
    static const char *const STARTS[] = {"version = ", "cpus=", "TRACE:", "capturing trace", "=> "};
    uint64_t cpu;
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (take(&scan, STARTS[i]))
            return true;
    return take(&scan, "CPU ") && take_count(&scan, &cpu) && take(&scan, " is empty");
}

static bool holds(struct line_scan scan, const char *text)
{
    return take_through(&scan, text);
}

static bool names_a_needed_event(struct line_scan line)
{
    for (enum event_kind kind = EVENT_SWITCH; kind < EVENT_KINDS; kind++) {
        struct line_scan rest = line;
        if (take_through(&rest, event_kind_name(kind)) && take(&rest, ":"))
            return true;
    }
    return false;
}

static const char *explain_damage(struct line_scan line, enum head head)
{
    if (head == HEAD_WITHOUT_SECONDS)
        return "its timestamp is a count, not seconds: record with the trace clock mono_raw";
    if (head == HEAD_BEYOND_LIMITS)
        return "its CPU number or its timestamp is too large";
    if (holds(line, ";") || holds(line, "],") || holds(line, "\",\"") || holds(line, "\t"))
        return "it is split into cells by semicolons, commas or tabs, as a spreadsheet saves it: "
               "use the original text";
    return head == HEAD_READ ? "its fields are cut short or in an unknown form"
                             : "it does not start with comm-pid [cpu] seconds:";
}

static void count_damage(struct trace_reader *reader, struct bytes line, enum head head)
{
    if (!reader->hint)
        reader->hint = explain_damage(scan_of(line), head);
    count_line(&reader->reading->damaged, reader->lines.reader.cutter.number);
}

static void read_other_line(struct trace_reader *reader, struct bytes line, enum head head)
{
    struct line_scan scan = scan_of(line);
    if (*line.at == '#')
        read_comment(reader, scan);
    else if (take(&scan, "<!DOCTYPE") || take(&scan, "<!doctype") || take(&scan, "<html"))
        reader->in_page = true;
    else if (head != HEAD_NONE || (!reader->in_page && names_a_needed_event(scan)))
        count_damage(reader, line, head);
    else if (!read_loss(reader, scan) && !reader->in_page && !is_banner(scan))
        count_line(&reader->reading->foreign, reader->lines.reader.cutter.number);
}

static void count_event(struct trace_reader *reader, const struct trace_event *event)
{
    struct trace_counts *reading = reader->reading;
    reading->events++;
    if (event->kind != EVENT_OTHER) {
        reader->machine->events[event->kind]++;
        return;
    }
    struct bytes name = event->name;
    if (reading->other_counts.count >= MOST_EVENT_NAMES &&
        find_interned(&reading->other_names, name.at, name.size) == NO_INDEX)
        name = (struct bytes){event_kind_name(EVENT_OTHER), strlen(event_kind_name(EVENT_OTHER))};
    uint32_t id = intern(&reading->other_names, name.at, name.size);
    ++*interned_element(id, &reading->other_counts, 0);
}

/* Time never runs backwards: a late line happens at the present. */
static void play(struct trace_reader *reader, const struct trace_event *event, uint64_t number)
{
    struct interval *span = &reader->machine->span;
    if (!reader->started)
        *span = (struct interval){event->time, event->time};
    reader->started = true;
    if (event->time < span->end - CLOCK_SKEW_NS)
        count_line(&reader->reading->out_of_order, number);
    span->end = MAX(span->end, event->time);
    replay_event(reader->machine, event);
}

/* One wrong digit would otherwise stop the clock for the rest of the trace. */
static void release_held(struct trace_reader *reader, int64_t next_time)
{
    struct trace_event event;
    struct bytes line = {reader->held.at, reader->held.size};
    reader->held.size = 0;
    if (!line.size || parse_head(line, &event) != HEAD_READ || !parse_fields(&event))
        return;
    if (event.time - next_time > LEAP_NS / 2 &&
        (!reader->started || next_time >= reader->machine->span.end)) {
        count_line(&reader->reading->out_of_order, reader->held_number);
        event.time = reader->started ? reader->machine->span.end : next_time;
    }
    play(reader, &event, reader->held_number);
}

static void read_line(struct trace_reader *reader, struct bytes line)
{
    struct trace_event event;
    enum head head = parse_head(line, &event);
    /* A thread's name may start with # too, but not with "# ". */
    if (head != HEAD_READ || (line.at[0] == '#' && is_blank(line.at[1]))) {
        if (reader->held.size && holds(scan_of(line), "EVENTS"))
            release_held(reader, reader->held_time); /* a loss comes after it */
        read_other_line(reader, line, head);
        return;
    }
    count_event(reader, &event);
    if (!parse_fields(&event)) {
        count_damage(reader, line, head);
        return;
    }
    if (reader->held.size)
        release_held(reader, event.time);
    if (reader->started && event.time - reader->machine->span.end <= LEAP_NS) {
        play(reader, &event, reader->lines.reader.cutter.number);
        return;
    }
    put_bytes(&reader->held, line.at, line.size);
    reader->held_number = reader->lines.reader.cutter.number;
    reader->held_time = event.time;
}

/* The limit that ended the reading, or NULL. */
static const char *read_lines(struct trace_reader *reader)
{
    const char *limit = NULL;
    struct bytes line;
    while (!limit && next_line(&reader->lines.reader, &line)) {
        if (line.size && (line = bare_line(line)).size)
            read_line(reader, line);
        if (!reader->reading->events && reader->lines.reader.source.position > LONGEST_PREAMBLE)
            break;
        limit = machine_limit(reader->machine);
    }
    release_held(reader, reader->held_time);
    replay_end(reader->machine);
    return limit;
}

static bool has_needed_events(const struct trace_reader *reader)
{
    return reader->machine->events[EVENT_SWITCH] || reader->machine->events[EVENT_HARD_ENTRY] ||
           reader->machine->events[EVENT_SOFT_ENTRY];
}

static const char *why_unusable(const struct trace_reader *reader)
{
    const struct trace_counts *reading = reader->reading;
    if (reader->lines.other_format)
        return reader->lines.other_format;
    if (reader->lines.reader.source.problem)
        return reader->lines.reader.source.problem;
    if (!reading->bytes)
        return "is empty";
    if (reading->damaged.count)
        return format_text("holds no event that can be used; line %" PRIu64
                           " is not understood: %s",
                           reading->damaged.first, reader->hint);
    if (reading->events)
        return "holds no sched_switch or interrupt events: enable sched:* and irq:* and record "
               "again";
    if (reading->too_long)
        return format_text("is not ftrace text: it has lines of more than %d bytes", LONGEST_LINE);
    return "holds no ftrace events; expected the text of tracefs, trace-cmd report or atrace";
}

static void report_damage(const struct trace_reader *reader, const char *file,
                          diagnostic_list *list)
{
    const struct trace_counts *reading = reader->reading;
    if (reader->lines.reader.source.problem)
        diagnose_format(list, SEVERITY_WARNING, file,
                        "%s after line %" PRIu64 "; later events are missing",
                        reader->lines.reader.source.problem, reading->lines);
    if (reading->damaged.count)
        diagnose_format(list, SEVERITY_WARNING, file,
                        "%s not understood and left out; the first is line %" PRIu64 ": %s",
                        counted((double)reading->damaged.count, "event line"),
                        reading->damaged.first, reader->hint);
    if (reading->too_long)
        diagnose_format(list, SEVERITY_WARNING, file, "%s of more than %d bytes left out",
                        counted((double)reading->too_long, "line"), LONGEST_LINE);
    if (reading->losses)
        diagnose_format(list, SEVERITY_WARNING, file,
                        "the kernel lost %s in %s, whose time is charged to nobody: record "
                        "with a larger buffer",
                        reading->lost_events ? counted((double)reading->lost_events, "event")
                                             : "events",
                        counted((double)reading->losses, "place"));
    if (reading->out_of_order.count)
        diagnose_format(list, SEVERITY_WARNING, file,
                        "%s out of time order, the first at line %" PRIu64
                        "; each is taken to happen with the line before it",
                        counted((double)reading->out_of_order.count, "event"),
                        reading->out_of_order.first);
}

static void report_notes(const struct trace_reader *reader, const char *file, diagnostic_list *list)
{
    const struct trace_counts *reading = reader->reading;
    const struct machine *machine = reader->machine;
    if (reading->foreign.count)
        diagnose_format(list, SEVERITY_NOTE, file,
                        "%s not understood and skipped; the first is line %" PRIu64,
                        counted((double)reading->foreign.count, "line"), reading->foreign.first);
    if (reading->overwritten_events)
        diagnose_format(list, SEVERITY_NOTE, file,
                        "%s lost before the trace starts, as the ring buffer wrapped",
                        counted((double)reading->overwritten_events, "older event"));
    if (!machine->events[EVENT_SWITCH]) {
        diagnose(list, SEVERITY_NOTE, file,
                 "has no sched_switch events, so only the interrupt figures are complete");
        return;
    }
    diagnose_count(list, SEVERITY_NOTE, file, machine->missed_switches,
                   "a switch is missing; the time around it is charged to nobody");
    if (!machine->events[EVENT_WAKING] && !machine->events[EVENT_WAKEUP])
        diagnose(list, SEVERITY_NOTE, file,
                 "has no wake-up events, so the wait for a CPU after a sleep counts as sleep");
}

bool read_trace(const char *path, struct machine *machine, struct trace_counts *reading,
                diagnostic_list *diagnostics)
{
    struct trace_reader reader = {.machine = machine, .reading = reading};
    const char *file = trace_name(path), *limit = NULL;
    open_trace_lines(&reader.lines, path);
    if (!reader.lines.other_format)
        limit = read_lines(&reader);
    close_source(&reader.lines.reader.source);
    reading->bytes = reader.lines.reader.source.position;
    reading->lines = reader.lines.reader.cutter.number;
    reading->too_long = reader.in_page ? 0 : reader.lines.reader.cutter.too_long;
    if (!reader.started || !has_needed_events(&reader)) {
        diagnose(diagnostics, SEVERITY_ERROR, file, why_unusable(&reader));
        return false;
    }
    if (limit)
        diagnose_format(diagnostics, SEVERITY_WARNING, file,
                        "reaches the limit of %s at line %" PRIu64 "; the rest is not read", limit,
                        reading->lines);
    report_damage(&reader, file, diagnostics);
    report_notes(&reader, file, diagnostics);
    return true;
}
