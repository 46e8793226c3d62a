#include "read/link/acl_graphs.h"

#include "base/sort.h"

DEFINE_ORDER(change_before, struct stream_capture, a->time < b->time)
DEFINE_ORDER(operator_before, struct captured_operator,
             a->key != b->key ? a->key < b->key : a->time < b->time)

const struct stream_capture *capture_of_track(struct acl_graphs *graphs, const struct track *track)
{
    struct records *records = graphs->records;
    if (!graphs->sorted) {
        array_sort(&records->stream_captures, change_before);
        array_sort(&records->captured.operators, operator_before);
        graphs->sorted = true;
    }
    const struct stream_capture *changes = records->stream_captures.at;
    for (; graphs->next_change < records->stream_captures.count &&
           changes[graphs->next_change].time <= track->time;
         graphs->next_change++) {
        const struct stream_capture *change = &changes[graphs->next_change];
        map_put(change->ends ? &graphs->end_of_model : &graphs->capture_of_stream,
                pair_key(change->device, change->ends ? change->model : change->stream),
                graphs->next_change);
    }
    uint32_t began = map_get(&graphs->capture_of_stream, pair_key(track->device, track->id.stream));
    if (began == NO_INDEX)
        return NULL;
    uint32_t ended = map_get(&graphs->end_of_model, pair_key(track->device, changes[began].model));
    return ended != NO_INDEX && ended > began ? NULL : &changes[began];
}

/* Ids are used again after a graph is destroyed, so the report nearest in time is the one. */
const struct captured_operator *captured_operator(const struct acl_graphs *graphs,
                                                  const struct track *track)
{
    const struct captured_operator *all = graphs->records->captured.operators.at, *best = NULL;
    const struct captured_operator key = {
        .time = track->time, .key = captured_key(track->device, track->id.stream, track->id.task)};
    size_t count = graphs->records->captured.operators.count;
    size_t rank = sort_rank((const char *)all, count, sizeof key, &key, operator_before);
    if (rank && all[rank - 1].key == key.key)
        best = &all[rank - 1];
    if (rank < count && all[rank].key == key.key &&
        (!best || all[rank].time - key.time < key.time - best->time))
        best = &all[rank];
    return best;
}
