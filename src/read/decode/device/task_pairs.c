#include "read/decode/device/task_pairs.h"

#include "base/sort.h"
#include "read/decode/kinds.h"

enum { STILL_RUNNING = -1 };

DEFINE_ORDER(edge_before, struct task_edge,
             a->tick != b->tick ? a->tick < b->tick : a->is_end < b->is_end)

void add_edge(struct decoding *decoding, struct task_edge edge)
{
    struct edge_state *state = decoding->state;
    bool is_context = edge.id.context != NO_CONTEXT;
    text_id *name = &state->type_names[is_context][edge.entry_type];
    if (*name == TEXT_NA)
        *name = term_text(decoding->texts, is_context ? CONTEXT_TYPES : QUEUE_ENTRY_TYPES,
                          edge.entry_type);
    edge.device_type = *name;
    instant time;
    if (device_instant(decoding, edge.tick, &time))
        array_push(&state->edges, edge);
}

void pair_edges(struct decoding *decoding, task_list *tasks)
{
    edge_list *edges = &((struct edge_state *)decoding->state)->edges;
    const struct clock *clock = &decoding->folder->device_counter;
    struct map running = {0};
    uint64_t unstarted = 0;
    array_sort(edges, edge_before);
    /* Task n overwrites the tick of edge n, which has been dealt with, with its own start. */
    array_each (edge, edges) {
        if (!edge->is_end) {
            map_put(&running, task_key(edge->id, 0), tasks->count);
            array_push(tasks, (struct task){clock_instant(clock, edge->tick), STILL_RUNNING,
                                            edge->id, NO_INDEX, NO_INDEX, edge->device_type,
                                            .entry_type = edge->entry_type});
            edges->at[tasks->count - 1].tick = edge->tick;
            continue;
        }
        uint32_t task = map_remove(&running, task_key(edge->id, 0));
        if (task == NO_INDEX)
            unstarted++;
        else
            tasks->at[task].duration = clock_duration(clock, edges->at[task].tick, edge->tick);
    }
    array_release(edges);
    map_release(&running);

    uint32_t started = tasks->count;
    array_keep(task, tasks, task->duration >= 0);
    const char *file = stream_file(decoding->folder, decoding->reader.stream);
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, started - tasks->count,
                   "a task has a start but no end, and is left out");
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, unstarted,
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
