#include "decode/device/task_pairs.h"

#include "base/sort.h"

enum { STILL_RUNNING = -1 };

DEFINE_ORDER(edge_before, struct task_edge,
             a->tick != b->tick ? a->tick < b->tick : a->is_end < b->is_end)

void pair_edges(struct decoding *decoding, edge_list *edges)
{
    const struct clock *clock = &decoding->folder->device_counter;
    task_list *tasks = &decoding->device->tasks;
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
    tasks->count = 0;
    for (uint32_t i = 0; i < started; i++)
        if (tasks->at[i].duration >= 0)
            tasks->at[tasks->count++] = tasks->at[i];
    const char *file = stream_file(decoding->folder, decoding->reader.stream);
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, started - tasks->count,
                   "a task has a start but no end, and is left out");
    diagnose_count(&decoding->diagnostics, SEVERITY_NOTE, file, unstarted,
                   "a task has an end but no start, and is left out");
    decoding->device->has_task_log = true;
}
