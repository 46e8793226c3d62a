#include "read/decode/device/task_pairs.h"

#include "base/sort.h"
#include "read/decode/kinds.h"

/* A log is nearly in order, so edges are paired while it is read, a good way behind. */
enum { HELD_EDGES = 1 << 14 };
/* In place of a task's launch, while its duration holds its first tick. */
enum { STILL_RUNNING = 0 };

DEFINE_ORDER(edge_before, struct task_edge,
             a->tick != b->tick ? a->tick < b->tick : a->is_end < b->is_end)

static bool is_wide_entry(const struct decoding *decoding, const struct task_edge *edge)
{
    return decoding->setup->chip->task_log == LOG_STARS_WIDE && edge->id.context == NO_CONTEXT;
}

/* The 950 numbers the entries that run code differently. */
static uint8_t common_entry_type(const struct decoding *decoding, const struct task_edge *edge)
{
    static const uint8_t OF_WIDE[] = {ENTRY_AI_CORE,      ENTRY_AIV,    ENTRY_AI_CORE /* fused */,
                                      ENTRY_PLACE_HOLDER, ENTRY_AI_CPU, ENTRY_AI_CPU};
    uint8_t type = edge->entry_type;
    return is_wide_entry(decoding, edge) && type < COUNT_OF(OF_WIDE) ? OF_WIDE[type] : type;
}

static text_id name_of_type(struct decoding *decoding, const struct task_edge *edge)
{
    bool is_context = edge->id.context != NO_CONTEXT;
    text_id *name =
        &((struct edge_state *)decoding->state)->type_names[is_context][edge->entry_type];
    if (*name == TEXT_NA)
        *name = term_text(decoding->texts,
                          is_context                      ? CONTEXT_TYPES
                          : is_wide_entry(decoding, edge) ? WIDE_ENTRY_TYPES
                                                          : QUEUE_ENTRY_TYPES,
                          edge->entry_type);
    return *name;
}

static void pair_earliest(struct decoding *decoding, uint32_t count)
{
    struct edge_state *state = decoding->state;
    const struct clock *clock = &decoding->folder->device_counter;
    task_list *tasks = &state->tasks;
    if (!count)
        return;
    array_sort(&state->edges, edge_before);
    for (const struct task_edge *edge = state->edges.at; edge < state->edges.at + count; edge++) {
        if (!edge->is_end) {
            map_put(&state->running, task_key(edge->id, 0), tasks->count);
            text_id type = name_of_type(decoding, edge);
            array_push(tasks,
                       (struct task){clock_instant(clock, edge->tick), (picoseconds)edge->tick,
                                     edge->id, STILL_RUNNING, NO_INDEX, .device_type = type,
                                     .entry_type = common_entry_type(decoding, edge)});
            continue;
        }
        uint32_t index = map_remove(&state->running, task_key(edge->id, 0));
        if (index == NO_INDEX) {
            state->unstarted++;
            continue;
        }
        struct task *task = &tasks->at[index];
        task->duration = clock_duration(clock, (uint64_t)task->duration, edge->tick);
        task->launch = task->duration < 0 ? STILL_RUNNING : NO_INDEX;
        state->ended += task->duration >= 0;
    }
    state->paired_until = state->edges.at[count - 1].tick + 1;
    state->edges.count -= count;
    memmove(state->edges.at, state->edges.at + count, state->edges.count * sizeof *state->edges.at);
}

static void release_edges(struct edge_state *state)
{
    array_release(&state->edges);
    map_release(&state->running);
}

void add_edge(struct decoding *decoding, const struct task_edge *edge)
{
    struct edge_state *state = decoding->state;
    instant time;
    if (decoding->met_disorder || !device_instant(decoding, edge->tick, &time))
        return;
    if (edge->tick < state->paired_until) {
        decoding->met_disorder = decoding->reader.stop = true;
        release_edges(state);
        array_release(&state->tasks);
        return;
    }
    array_push(&state->edges, *edge);
    if (state->edges.count == 4 * HELD_EDGES && !decoding->expects_disorder)
        pair_earliest(decoding, 3 * HELD_EDGES);
}

void expect_edges(struct decoding *decoding, uint64_t count)
{
    task_list *tasks = &((struct edge_state *)decoding->state)->tasks;
    array_reserve(tasks, tasks->count + count / 2);
}

void pair_edges(struct decoding *decoding, task_list *tasks)
{
    struct edge_state *state = decoding->state;
    pair_earliest(decoding, state->edges.count);
    release_edges(state);
    *tasks = state->tasks;
    uint32_t unended = tasks->count - state->ended;
    if (unended)
        array_keep(task, tasks, task->launch != STILL_RUNNING);
    const char *file = stream_file(decoding->folder, decoding->reader.stream);
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, unended,
                   "a task has a start but no end, and is left out");
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, state->unstarted,
                   "a task has an end but no start, and is left out");
}

void finish_task_log(struct decoding *decoding)
{
    pair_edges(decoding, &decoding->device->tasks);
    decoding->device->has_task_log = true;
}

struct first_tick {
    struct reader reader;
    struct clock *clock;
};

static void take_first_tick(void *context, struct cursor in)
{
    struct first_tick *search = context;
    skip_bytes(&in, 8); /* the head and ids, as long in every log */
    search->clock->anchor_tick = read_u64(&in);
    search->reader.stop = true;
}

void anchor_to_first_task(struct folder *folder, const struct setup *setup)
{
    static const struct kind *const LOGS[] = {[LOG_STARS] = &STARS_TASK_LOG,
                                              [LOG_STARS_WIDE] = &WIDE_TASK_LOG,
                                              [LOG_HWTS] = &HWTS_TASK_LOG};
    const struct kind *log = LOGS[setup->chip->task_log];
    diagnostic_list reported_later = {0};
    array_each (stream, &folder->streams) {
        struct first_tick search = {{folder, stream, &reported_later, .loss = ""},
                                    &folder->device_counter};
        if (same_text(stream->stem, log->stems[0]))
            read_records(&search.reader, log->format, take_first_tick, &search);
    }
}
