#include "base/texts.h"
#include "io/timeline_event.h"
#include "verify/readers.h"

/* The vendor's process ids end in the device's number, or in all ones for the host. */
enum { DEVICE_MASK = 31 };

/* These flows join two layers, of which a framework may leave one out. Each is a part of its own.
 */
static const char LAUNCH_FLOWS[] = "HostToDevice|async_npu";

struct timeline_process {
    int64_t pid;
    uint32_t name;
    bool is_on_device;
};

/* Until all is read, a row's part is its process, and a link is the text of its id: the events that
 * explain them may come last. */
struct timeline_rows {
    struct dataset *set;
    struct map process_of_pid;
    ARRAY(struct timeline_process) processes;
    struct interner links;
    struct buffer text;
    uint32_t name, flow, connection;
};

static void add_link(struct timeline_rows *reading, uint32_t column, const char *kind,
                     const char *id)
{
    reading->text.size = 0;
    put_text(&reading->text, kind);
    put_char(&reading->text, ' ');
    put_text(&reading->text, id);
    add_datum(reading->set, column, DATUM_HOST_INSTANT,
              intern(&reading->links, reading->text.at, reading->text.size));
}

static void add_arguments(struct timeline_rows *reading, const struct node *arguments)
{
    struct dataset *set = reading->set;
    if (!arguments || arguments->kind != NODE_OBJECT)
        return;
    node_each (argument, arguments) {
        uint32_t column = lexicon_column(set->lexicon, argument->key);
        if (column == reading->connection) {
            add_link(reading, column, "", argument->text);
        } else if (argument->kind == NODE_SCALAR) {
            add_spelled(set, column, argument->text);
        } else {
            reading->text.size = 0;
            node_each (item, argument)
                put_format(&reading->text, "%s;", node_text(item));
            add_spelled(set, column, buffer_text(&reading->text));
        }
    }
}

/* Some flows have their id at the end of their name. */
static void add_flow(struct timeline_rows *reading, const struct timeline_event *event)
{
    size_t size = strlen(event->name) - (ends_with(event->name, event->id) ? strlen(event->id) : 0);
    add_datum(reading->set, reading->name, DATUM_TEXT,
              intern(&reading->set->lexicon->texts, event->name, size));
    add_link(reading, reading->flow, event->category, event->id);
}

static void take_event(void *context, const struct node *node)
{
    static const char *const PLAIN[] = {"ts", "ph", "tid", "dur", "cat"};
    struct timeline_rows *reading = context;
    struct dataset *set = reading->set;
    struct timeline_event event;
    if (!read_timeline_event(node, &event))
        return;
    struct timeline_process *process = map_element(
        &reading->process_of_pid, (uint64_t)event.pid, &reading->processes,
        (struct timeline_process){event.pid, .name = intern_text(&set->lexicon->texts, "unnamed")});
    if (event.phase == 'M') {
        if (same_text(event.name, "process_name"))
            process->name = intern_text(&set->lexicon->texts, member_text(event.args, "name"));
        else if (same_text(event.name, "process_labels"))
            process->is_on_device = starts_with(member_text(event.args, "labels"), "NPU");
        return;
    }
    begin_data_row(set, array_index(&reading->processes, process), ON_HOST);
    if (strchr("stf", event.phase))
        add_flow(reading, &event);
    else
        add_spelled(set, reading->name, event.name);
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++)
        add_spelled(set, lexicon_column(set->lexicon, PLAIN[i]), member_text(node, PLAIN[i]));
    add_arguments(reading, event.args);
}

/* A link becomes the time of its origin: the call, or the start of the flow. */
static void resolve_links(struct timeline_rows *reading)
{
    struct dataset *set = reading->set;
    instant *origins = memory_zeroed(reading->links.entries.count, sizeof *origins);
    uint32_t calls = intern_text(&set->lexicon->texts, "CANN"),
             phase = lexicon_column(set->lexicon, "ph");
    array_each (row, &set->rows)
        datum_each (link, set, row) {
            if (link->type != DATUM_HOST_INSTANT)
                continue;
            bool is_origin = link->column == reading->flow
                                 ? *datum_text(set->lexicon, datum_in(set, row, phase)) == 's'
                                 : row->part == calls;
            if (is_origin && (!origins[link->whole] || row->time < origins[link->whole]))
                origins[link->whole] = row->time;
        }
    array_each (row, &set->rows)
        datum_each (link, set, row)
            if (link->type == DATUM_HOST_INSTANT)
                link->whole = origins[link->whole];
    memory_release(origins);
}

static void drop_value(struct dataset *set, struct data_row *row, uint32_t column)
{
    datum_each (datum, set, row)
        if (datum->column == column) {
            *datum = set->data.at[row->first + --row->count];
            return;
        }
}

static void assign_layers(struct timeline_rows *reading, int32_t device)
{
    struct dataset *set = reading->set;
    struct lexicon *lexicon = set->lexicon;
    uint32_t overlap = intern_text(&lexicon->texts, "Overlap Analysis"),
             thread = lexicon_column(lexicon, "tid");
    uint32_t category = lexicon_column(lexicon, "cat");
    bool has_calls = false;
    if (!reading->processes.at)
        return;
    array_each (process, &reading->processes) {
        if (process->name == intern_text(&lexicon->texts, "HCCL"))
            process->name = intern_text(&lexicon->texts, "Communication");
        has_calls |= process->name == intern_text(&lexicon->texts, "CANN");
    }
    array_each (row, &set->rows) {
        const struct timeline_process *process = &reading->processes.at[row->part];
        const struct datum *kind = datum_in(set, row, category);
        bool is_launch = kind && matches_any(LAUNCH_FLOWS, datum_text(lexicon, kind));
        row->part = is_launch ? (uint32_t)kind->whole : process->name;
        if (process->is_on_device)
            row->device = device != ON_HOST ? device : (int32_t)(process->pid & DEVICE_MASK);
        if (row->part == overlap) /* versions order its lanes differently; the name tells them */
            drop_value(set, row, thread);
        if (!has_calls)
            drop_value(set, row, reading->connection);
    }
}

static uint64_t place_of(const struct dataset *set, const struct data_row *row)
{
    const struct datum *thread = datum_named(set, row, "tid");
    return (uint64_t)row->time ^ (thread ? (uint64_t)thread->whole : 0);
}

/* Versions differ in which tasks besides kernels get a flow, so those flows are a part of their
 * own. */
static void part_other_flows(struct timeline_rows *reading)
{
    struct dataset *set = reading->set;
    struct lexicon *lexicon = set->lexicon;
    struct map other_starts = {0}, other_links = {0};
    uint32_t tasks = intern_text(&lexicon->texts, "Ascend Hardware"),
             flows = intern_text(&lexicon->texts, "HostToDevice");
    uint32_t others = intern_text(&lexicon->texts, "HostToDevice, no kernel");
    array_each (row, &set->rows)
        if (row->part == tasks &&
            matches_any("EVENT_*|NOTIFY_*|MEMCPY_*",
                        datum_text(lexicon, datum_in(set, row, reading->name))))
            map_put(&other_starts, place_of(set, row), 0);
    array_each (row, &set->rows) {
        const struct datum *link = row->part == flows ? datum_in(set, row, reading->flow) : NULL;
        if (link && map_get(&other_starts, place_of(set, row)) != NO_INDEX)
            map_put(&other_links, (uint64_t)link->whole, 0);
    }
    array_each (row, &set->rows) {
        const struct datum *link = row->part == flows ? datum_in(set, row, reading->flow) : NULL;
        if (link && map_get(&other_links, (uint64_t)link->whole) != NO_INDEX)
            row->part = others;
    }
    map_release(&other_starts);
    map_release(&other_links);
}

void read_timeline_rows(struct dataset *set, const name_list *slices, int32_t device)
{
    struct timeline_rows reading = {.set = set,
                                    .name = lexicon_column(set->lexicon, "name"),
                                    .flow = lexicon_column(set->lexicon, "flow start"),
                                    .connection = lexicon_column(set->lexicon, "connection_id")};
    array_each (path, slices)
        note_unread(set, stream_timeline_events(*path, take_event, &reading).problem);
    assign_layers(&reading, device);
    part_other_flows(&reading);
    resolve_links(&reading);
}
