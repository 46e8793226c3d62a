/* Folds the events of a trace.json, or of a timeline block, into a timeline. */
#include <math.h>

#include "base/names.h"
#include "base/sort.h"
#include "base/texts.h"
#include "tools/optune/timeline.h"

enum { MOST_TRACKS = 65536, MOST_OPEN = 65536, MOST_INSTRUCTIONS = MOST_ROWS };

/* Eleven days, so that no sum or difference of two times overflows. */
static const double FARTHEST_US = 1e12;

struct open_event {
    struct instruction_run run;
    bool is_wait;
    uint32_t below; /* on its track, or in the list of free places */
};

struct event_reader {
    struct tuned_operator *op;
    struct kernel_timeline *timeline;
    uint32_t first_track, last_track, last_begun; /* all three are tracks */
    struct interner track_keys;
    ARRAY(struct open_event) open;
    uint32_t free_place;
    uint64_t unusable, unpaired, over_limit;
    struct trace_text text;
    bool has_events;
};

/* An event's members, found in one pass. */
struct simulated_event {
    const char *phase, *name, *pid, *tid;
    const struct node *start, *duration, *args;
};

static struct simulated_event event_of(const struct node *record)
{
    struct simulated_event event = {.phase = "", .name = "", .pid = "", .tid = ""};
    node_each (field, record) {
        const char *key = field->key;
        if (*key == 'p' && !strcmp(key, "ph"))
            event.phase = field->text;
        else if (*key == 'p' && !strcmp(key, "pid"))
            event.pid = field->text;
        else if (*key == 't' && !strcmp(key, "tid"))
            event.tid = field->text;
        else if (*key == 't' && !strcmp(key, "ts"))
            event.start = field;
        else if (*key == 'n' && !strcmp(key, "name"))
            event.name = field->text;
        else if (*key == 'd' && !strcmp(key, "dur"))
            event.duration = field;
        else if (*key == 'a' && !strcmp(key, "args"))
            event.args = field;
    }
    return event;
}

/* NULL beyond the limit. A NULL `tid` gives the track that holds the name of the process. */
static struct pipe_track *track_of(struct event_reader *reader, const char *pid, const char *tid)
{
    struct kernel_timeline *timeline = reader->timeline;
    if (tid && reader->last_track < timeline->tracks.count) {
        struct pipe_track *last = &timeline->tracks.at[reader->last_track];
        if (last->thread && same_text(last->thread, tid) && same_text(last->process, pid))
            return last;
    }
    const char *key[] = {keep_text(reader->op, pid), tid ? keep_text(reader->op, tid) : NULL};
    uint32_t id = find_interned(&reader->track_keys, key, sizeof key);
    if (id == NO_INDEX) {
        if (timeline->tracks.count == MOST_TRACKS) {
            reader->over_limit++;
            return NULL;
        }
        id = intern(&reader->track_keys, key, sizeof key);
        array_push(&timeline->tracks, (struct pipe_track){key[0], key[1], .open = NO_INDEX});
    }
    reader->last_track = reader->first_track + id;
    return &timeline->tracks.at[reader->last_track];
}

static uint32_t instruction_of(struct event_reader *reader, const struct simulated_event *event,
                               uint32_t track)
{
    struct kernel_timeline *timeline = reader->timeline;
    const char *key[] = {keep_text(reader->op, event->name),
                         keep_known(reader->op, member_text(event->args, "pc_addr"))};
    uint32_t id = find_interned(&timeline->instruction_keys, key, sizeof key);
    if (id != NO_INDEX)
        return id;
    if (timeline->instructions.count < MOST_INSTRUCTIONS) {
        array_push(&timeline->instructions,
                   (struct instruction){key[0], key[1],
                                        keep_long(reader->op, member_text(event->args, "code")),
                                        .track = track});
        return intern(&timeline->instruction_keys, key, sizeof key);
    }
    if (timeline->instructions.count == MOST_INSTRUCTIONS)
        array_push(&timeline->instructions, (struct instruction){"(other)", .track = track});
    note_row_limit(reader->op, TABLE_TIME_BY_INSTRUCTION);
    return MOST_INSTRUCTIONS;
}

static bool is_wait(const char *name)
{
    return starts_in_any_case(name + (*name == 'H'), "WAIT_") || same_text(name, "BAR");
}

/* Newer simulators show an instruction's time in the fetch and issue queues as events. */
static bool is_queueing(const char *name)
{
    return *name == 'c' && (same_text(name, "cache_time") || same_text(name, "ccu_time"));
}

DEFINE_ORDER(lasts_longer, struct instruction_run, span_length(a->span) > span_length(b->span))

void trim_runs(struct longest_runs *longest)
{
    keep_first(&longest->runs, lasts_longer, MOST_LONGEST);
    if (longest->runs.count == MOST_LONGEST)
        longest->least = span_length(array_last(&longest->runs)->span) + 1;
}

static void add_run(struct event_reader *reader, struct instruction_run run, bool waits)
{
    struct kernel_timeline *timeline = reader->timeline;
    struct pipe *pipe = &timeline->tracks.at[run.track].pipe;
    struct instruction *instruction = &timeline->instructions.at[run.instruction];
    double length_us = microseconds(span_length(run.span));
    if (!pipe->events++)
        pipe->span = run.span;
    widen(&pipe->span, run.span);
    time_set_add(waits ? &pipe->waiting : &pipe->busy, run.span);
    instruction->executed++;
    instruction->total_us += length_us;
    instruction->longest_us = MAX(instruction->longest_us, length_us);
    if (!timeline->events++)
        timeline->span = run.span;
    widen(&timeline->span, run.span);
    struct longest_runs *longest = waits ? &timeline->waits : &timeline->longest;
    if (span_length(run.span) < longest->least ||
        same_text(timeline->tracks.at[run.track].thread, "USERMARK"))
        return;
    run.detail = keep_known(reader->op, run.detail);
    array_push(&longest->runs, run);
    if (longest->runs.count == 2 * MOST_LONGEST)
        trim_runs(longest);
}

static bool read_time(struct kernel_timeline *timeline, const struct node *node, int64_t *time)
{
    static const double NEAR_ZERO_US = 1e9;
    double us = node_real(node);
    if (isnan(timeline->origin_us) && !isnan(us)) /* a chip's clock counts from its boot */
        timeline->origin_us = fabs(us) < NEAR_ZERO_US ? 0 : us;
    us -= timeline->origin_us;
    if (!(fabs(us) < FARTHEST_US))
        return false;
    *time = llround(us * PS_PER_US);
    return true;
}

static void begin_run(struct event_reader *reader, struct instruction_run run, bool waits)
{
    struct pipe_track *track = &reader->timeline->tracks.at[run.track];
    uint32_t place = reader->free_place;
    if (place != NO_INDEX) {
        reader->free_place = reader->open.at[place].below;
    } else if (reader->open.count < MOST_OPEN) {
        place = reader->open.count;
        array_push(&reader->open, (struct open_event){0});
    } else {
        reader->over_limit++;
        return;
    }
    run.detail = keep_text(reader->op, run.detail);
    reader->open.at[place] = (struct open_event){run, waits, track->open};
    track->open = place;
    reader->last_begun = run.track;
    reader->unpaired++;
}

static void end_run(struct event_reader *reader, struct pipe_track *track, int64_t time)
{
    if (track->open == NO_INDEX && reader->last_begun != NO_INDEX) {
        /* A warp's flag begins on the warp's row and ends on the pipe's. */
        struct pipe_track *begun = &reader->timeline->tracks.at[reader->last_begun];
        if (begun->process == track->process && starts_with(begun->thread, "WARP_"))
            track = begun;
    }
    uint32_t place = track->open;
    if (place >= reader->open.count) {
        reader->unpaired++;
        return;
    }
    struct open_event *open = &reader->open.at[place];
    track->open = open->below;
    open->below = reader->free_place;
    reader->free_place = place;
    reader->unpaired--;
    open->run.span.end = time;
    if (time >= open->run.span.start)
        add_run(reader, open->run, open->is_wait);
    else
        reader->unusable++;
}

static void take_name(struct event_reader *reader, const struct simulated_event *event)
{
    bool of_thread = same_text(event->name, "thread_name");
    if (!of_thread && !same_text(event->name, "process_name"))
        return;
    struct pipe_track *track = track_of(reader, event->pid, of_thread ? event->tid : NULL);
    if (track)
        track->thread_name = keep_known(reader->op, member_text(event->args, "name"));
}

static void take_event(void *context, const struct node *record)
{
    struct event_reader *reader = context;
    struct simulated_event event = event_of(record);
    char phase = *event.phase;
    if (phase == 'M')
        take_name(reader, &event);
    reader->unusable += !phase;
    if ((phase != 'X' && phase != 'B' && phase != 'E') || is_queueing(event.name))
        return;
    int64_t time;
    double duration_us = phase == 'X' ? node_real(event.duration) : 0;
    if (!(duration_us >= 0 && duration_us < FARTHEST_US) ||
        !read_time(reader->timeline, event.start, &time)) {
        reader->unusable++;
        return;
    }
    struct pipe_track *track = track_of(reader, event.pid, event.tid);
    if (!track)
        return;
    if (phase == 'E') {
        end_run(reader, track, time);
        return;
    }
    struct instruction_run run = {.span = {time, time + llround(duration_us * PS_PER_US)},
                                  .track = array_index(&reader->timeline->tracks, track),
                                  .detail = member_text(event.args, "detail")};
    run.instruction = instruction_of(reader, &event, run.track);
    (phase == 'X' ? add_run : begin_run)(reader, run, is_wait(event.name));
}

static void take_root(void *context, const struct node *root)
{
    struct event_reader *reader = context;
    const struct node *events = member(root, "traceEvents");
    reader->has_events = root->kind == NODE_ARRAY || (events && events->kind == NODE_ARRAY);
    reader->text.schema_version = member_real(root, "schemaVersion");
    /* Insight looks for the mark before the first bracket. */
    for (const struct node *field = root->first;
         field && field->kind == NODE_SCALAR && !strchr(field->key, '[') &&
         !strchr(field->text, '[');
         field = field->next)
        if (same_text(field->key, "profilingType") && same_text(field->text, "op"))
            reader->text.importable = true;
}

/* A whole kernel has a process for each core and a thread for each pipe. A single core has a
 * numbered process for each pipe, whose threads only keep its events apart. */
static void name_track(const struct event_reader *reader, struct pipe_track *track)
{
    const char *key[] = {track->process, NULL};
    uint32_t id = find_interned(&reader->track_keys, key, sizeof key);
    const char *process =
        id == NO_INDEX ? NULL : reader->timeline->tracks.at[reader->first_track + id].thread_name;
    process = process ? process : track->process;
    bool is_pipe = *track->process && !track->process[strspn(track->process, "0123456789")] &&
                   !track->thread[strspn(track->thread, "0123456789")] &&
                   !starts_with(process, "core");
    const char *core = reader->text.core ? reader->text.core : "core";
    track->pipe.core = is_pipe ? keep_text(reader->op, core) : process;
    track->pipe.name = is_pipe ? process : track->thread_name ? track->thread_name : track->thread;
}

static void close_tracks(struct event_reader *reader)
{
    struct kernel_timeline *timeline = reader->timeline;
    for (uint32_t i = reader->first_track; i < timeline->tracks.count; i++) {
        struct pipe_track *track = &timeline->tracks.at[i];
        if (!track->thread)
            continue;
        name_track(reader, track);
        if (!track->pipe.events)
            continue;
        const char *key[] = {track->pipe.core, track->pipe.name};
        uint32_t id = intern(&timeline->pipe_keys, key, sizeof key);
        struct pipe *pipe = interned_element(
            id, &timeline->pipes,
            (struct pipe){.core = key[0], .name = key[1], .span = track->pipe.span});
        widen(&pipe->span, track->pipe.span);
        pipe->events += track->pipe.events;
        time_set_take(&pipe->busy, &track->pipe.busy);
        time_set_take(&pipe->waiting, &track->pipe.waiting);
    }
}

void read_events(struct tuned_operator *op, struct kernel_timeline *timeline, struct extent text,
                 const struct bin_block *block, const char *core)
{
    static const struct taker TAKERS[] = {
        {"traceEvents", take_event}, {"", take_event}, {NULL, take_root}};
    struct event_reader reader = {.op = op,
                                  .timeline = timeline,
                                  .first_track = timeline->tracks.count,
                                  .last_track = NO_INDEX,
                                  .last_begun = NO_INDEX,
                                  .free_place = NO_INDEX,
                                  .text = {.whole = text, .core = core}};
    struct stream_result result = stream_json(text, TAKERS, &reader);
    if (!result.problem && !reader.has_events) {
        result.problem = "no list of traceEvents";
        result.problem_offset = text.offset;
    }
    report_stream(op, block, &result);
    close_tracks(&reader);
    diagnose_count(&op->diagnostics, SEVERITY_WARNING, text.path, reader.unusable,
                   "an event without a usable phase, time or duration is skipped");
    diagnose_count(&op->diagnostics, SEVERITY_NOTE, text.path, reader.unpaired,
                   "a begin or an end without its partner is skipped");
    diagnose_count(&op->diagnostics, SEVERITY_WARNING, text.path, reader.over_limit,
                   "an event beyond the limit of 65536 rows or unfinished events is skipped");
    timeline->damaged |= result.problem != NULL;
    reader.text.events = result.elements;
    reader.text.importable &= !result.problem;
    if (reader.has_events)
        array_push(&timeline->texts, reader.text);
    array_release(&reader.open);
}
