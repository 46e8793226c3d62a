#include "tools/hosttrace/hosttrace.h"

#include <inttypes.h>

#include "base/sort.h"
#include "io/table_text.h"
#include "tools/hosttrace/reader.h"
#include "tools/hosttrace/tables.h"

struct host_options default_host_options(void)
{
    enum { GAPS = 10 };
    return (struct host_options){default_limits(), NULL, GAPS};
}

struct event_count {
    const char *name;
    uint64_t count;
};

DEFINE_ORDER(more_frequent, struct event_count, a->count > b->count)

static const struct table *add_events(struct answer *answer, const struct machine *machine,
                                      const struct trace_counts *reading)
{
    ARRAY(struct event_count) counts = {0};
    for (enum event_kind kind = EVENT_SWITCH; kind < EVENT_KINDS; kind++)
        array_push(&counts, (struct event_count){event_kind_name(kind), machine->events[kind]});
    for (uint32_t i = 0; i < reading->other_counts.count; i++)
        array_push(&counts, (struct event_count){interned(&reading->other_names, i),
                                                 reading->other_counts.at[i]});
    array_sort(&counts, more_frequent);
    struct table *table = add_table(answer, "events", NULL, "event,count");
    array_each (count, &counts) {
        add_text(table, count->name);
        add_integer(table, (int64_t)count->count);
    }
    return table;
}

static const struct table *add_trace(struct answer *answer, const struct machine *machine,
                                     const struct trace_counts *reading)
{
    const uint64_t counts[] = {reading->bytes,
                               reading->lines,
                               reading->events,
                               lines_not_understood(reading),
                               reading->lost_events,
                               reading->losses,
                               reading->overwritten_events,
                               reading->out_of_order.count,
                               machine->missed_switches,
                               machine->unpaired_interrupts};
    struct table *table =
        add_table(answer, "trace", NULL,
                  "start_us,duration_us,bytes,lines,events,lines_not_understood,lost_events,losses,"
                  "overwritten_events,out_of_order,missed_switches,unpaired_interrupts");
    add_instant(table, machine->span.start);
    add_duration(table, span_length(machine->span));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        add_integer(table, (int64_t)counts[i]);
    return table;
}

static const char *describe_reading(const struct trace_counts *reading)
{
    struct buffer text = {0};
    put_format(&text, "Events read: %" PRIu64 "; lost: %s%" PRIu64, reading->events,
               reading->losses ? "at least " : "", MAX(reading->lost_events, reading->losses));
    if (reading->overwritten_events)
        put_format(&text, "; overwritten before the start: %" PRIu64, reading->overwritten_events);
    put_format(&text, "; lines not understood: %" PRIu64 ".", lines_not_understood(reading));
    return buffer_text(&text);
}

bool analyze_host_trace(const char *path, const struct host_options *options,
                        struct host_analysis *analysis, diagnostic_list *diagnostics)
{
    struct machine machine;
    struct trace_counts reading = {0};
    machine_init(&machine);
    if (options->stalls)
        watch_stalls(&machine, options->stalls);
    if (!read_trace(path, &machine, &reading, diagnostics))
        return false;

    *analysis =
        (struct host_analysis){.answer.title = format_text("Host trace %s", trace_name(path))};
    struct answer *answer = &analysis->answer;
    const struct limits *limits = &options->limits;
    total_list threads = total_usage(&machine, BY_THREAD), names = total_usage(&machine, BY_NAME),
               placements = total_usage(&machine, BY_THREAD | BY_CPU);
    add_usage_table(answer, "threads", &machine, BY_THREAD, &threads, limits);
    analysis->problems = find_problems(answer, &machine, &threads, limits);
    if (options->stalls)
        explain_stalls(answer, &machine, options->most_gaps, trace_name(path), diagnostics);
    array_push(&answer->verdict, describe_reading(&reading));
    add_usage_table(answer, "names", &machine, BY_NAME, &names, limits);
    add_cpu_table(answer, &machine);
    add_usage_table(answer, "thread_cpus", &machine, BY_THREAD | BY_CPU, &placements, limits);
    array_release(&placements);
    add_interrupt_tables(answer, &machine);
    analysis->full_tables = answer->tables.count;
    add_rankings(answer, &machine, &threads, &names);
    analysis->events = add_events(answer, &machine, &reading);
    analysis->trace = add_trace(answer, &machine, &reading);
    return true;
}

void json_host_analysis(struct json *json, const void *host_analysis)
{
    const struct host_analysis *analysis = host_analysis;
    const struct answer *answer = &analysis->answer;
    json_texts(json, "verdict", &answer->verdict);
    json_begin_object(json, "trace");
    json_row(json, analysis->trace, 0);
    json_end_object(json);
    json_begin_object(json, "events");
    for (uint32_t row = 0; row < table_rows(analysis->events); row++) {
        const struct cell *cells = table_row(analysis->events, row);
        json_cell(json, cells[0].text, &cells[1]);
    }
    json_end_object(json);
    for (uint32_t i = 0; i < analysis->full_tables; i++)
        json_table(json, answer->tables.at[i]->name, answer->tables.at[i], SIZE_MAX);
}
