#include "export/timeline/survey.h"

#include "base/sort.h"

/* Beyond this many, a slice opens a lane without trying the rest. */
enum { LANES_TRIED = 64 };

void survey_span(struct survey *survey, struct track_id track, struct interval span)
{
    if (!survey->for_perfetto)
        return;
    const struct lane *lane = map_element(&survey->first_lane_of_track, track_key(track),
                                          &survey->lanes, (struct lane){track, 0});
    map_get_or_put(&survey->number_of_pid, track.pid, (uint32_t)survey->number_of_pid.count + 1);
    survey->base = MIN(survey->base, span.start);
    if (span.end > span.start)
        array_push(&survey->slices,
                   (struct surveyed_slice){span, array_index(&survey->lanes, lane)});
}

void survey_flow(struct survey *survey, struct surveyed_flow flow, bool is_end)
{
    survey_span(survey, flow.point.track, (struct interval){flow.point.time, flow.point.time});
    if (is_end) {
        map_put(&survey->ended_ids[flow.kind], flow.id, 0);
        array_push(&survey->ends, flow);
    } else {
        (void)map_element(&survey->start_of_id[flow.kind], flow.id, &survey->starts, flow);
    }
}

/* A lane while its track is being laid out: the ends of the slices that are open, inner last. */
struct open_lane {
    uint32_t lane;
    ARRAY(instant) ends;
};

static bool nests_in(struct open_lane *open, struct interval span)
{
    while (open->ends.count && *array_last(&open->ends) <= span.start)
        open->ends.count--;
    return !open->ends.count || *array_last(&open->ends) >= span.end;
}

static void record_move(struct survey *survey, uint32_t from, struct interval span, uint32_t to)
{
    const int64_t key[] = {from, span.start, span.end};
    if (intern(&survey->moved, key, sizeof key) == survey->moved_to.count)
        array_push(&survey->moved_to, to);
}

static void lay_out_track(struct survey *survey, const struct surveyed_slice *first,
                          const struct surveyed_slice *end)
{
    ARRAY(struct open_lane) open = {0};
    struct track_id track = survey->lanes.at[first->lane].track;
    array_push(&open, (struct open_lane){.lane = first->lane});
    for (const struct surveyed_slice *slice = first; slice < end; slice++) {
        if (slice > first && slice->span.start == slice[-1].span.start &&
            slice->span.end == slice[-1].span.end)
            continue;
        uint32_t place = 0;
        while (place < MIN(open.count, LANES_TRIED) && !nests_in(&open.at[place], slice->span))
            place++;
        if (place == MIN(open.count, LANES_TRIED)) {
            place = open.count;
            array_push(&open, (struct open_lane){.lane = survey->lanes.count});
            array_push(&survey->lanes, (struct lane){track, place});
        }
        array_push(&open.at[place].ends, slice->span.end);
        if (!place)
            continue;
        record_move(survey, slice->lane, slice->span, open.at[place].lane);
        record_move(survey, slice->lane, (struct interval){slice->span.start, NO_INSTANT},
                    open.at[place].lane);
    }
    array_each (lane, &open)
        array_release(&lane->ends);
    array_release(&open);
}

DEFINE_ORDER(slice_before, struct surveyed_slice,
             a->lane != b->lane               ? a->lane < b->lane
             : a->span.start != b->span.start ? a->span.start < b->span.start
                                              : a->span.end > b->span.end)

void finish_survey(struct survey *survey)
{
    survey->collecting = false;
    array_sort(&survey->slices, slice_before);
    for (uint32_t first = 0, end = 0; first < survey->slices.count; first = end) {
        while (end < survey->slices.count &&
               survey->slices.at[end].lane == survey->slices.at[first].lane)
            end++;
        lay_out_track(survey, survey->slices.at + first, survey->slices.at + end);
    }
    array_release(&survey->slices);
}

const struct surveyed_flow *flow_start(const struct survey *survey, enum flow_kind kind,
                                       uint64_t id)
{
    uint32_t start = map_get(&survey->start_of_id[kind], id);
    return start == NO_INDEX ? NULL : &survey->starts.at[start];
}

bool flow_is_whole(const struct survey *survey, enum flow_kind kind, uint64_t id)
{
    return flow_start(survey, kind, id) && map_get(&survey->ended_ids[kind], id) != NO_INDEX;
}

uint32_t perfetto_pid(const struct survey *survey, uint32_t pid)
{
    uint32_t number = map_get(&survey->number_of_pid, pid);
    return number == NO_INDEX ? 0 : number;
}

struct track_id lane_track(const struct survey *survey, uint32_t lane)
{
    return (struct track_id){perfetto_pid(survey, survey->lanes.at[lane].track.pid),
                             (int64_t)survey->number_of_pid.count + 1 + lane};
}

struct track_id perfetto_track(const struct survey *survey, struct track_id track,
                               struct interval span)
{
    uint32_t lane = map_get(&survey->first_lane_of_track, track_key(track));
    const int64_t key[] = {lane, span.start, span.end};
    uint32_t move = find_interned(&survey->moved, key, sizeof key);
    return lane_track(survey, move == NO_INDEX ? lane : survey->moved_to.at[move]);
}
