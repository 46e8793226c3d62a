/* A first pass over a timeline's events, for what no single event can know: whether a flow has
 * both its ends, and where Perfetto can draw a slice. */
#pragma once

#include "export/timeline/timeline.h"

enum flow_kind {
    FLOW_LAUNCH,
    FLOW_MARK,
    FLOW_TORCH,
    FLOW_MINDSPORE,
    FLOW_QUEUE,
    FLOW_BACKWARD,
    FLOW_BETWEEN_THREADS,
    FLOW_KINDS
};

struct flow_point {
    struct track_id track;
    instant time;
};

struct surveyed_flow {
    enum flow_kind kind;
    uint64_t id;
    struct flow_point point;
};

/* Where Perfetto gets an event. Slices that overlap without nesting take further lanes. */
struct lane {
    struct track_id track; /* in the vendor's timeline */
    uint32_t number;       /* among the track's lanes */
};

struct surveyed_slice {
    struct interval span;
    uint32_t lane;
};

struct survey {
    bool for_perfetto, collecting;
    instant base;
    const struct map *device_of_pid; /* of processes whose clock is offset */
    ARRAY(struct surveyed_flow) starts, ends;
    struct map start_of_id[FLOW_KINDS], ended_ids[FLOW_KINDS];
    ARRAY(struct lane) lanes;
    struct map first_lane_of_track, number_of_pid;
    ARRAY(struct surveyed_slice) slices;
    struct interner moved; /* slices, and their starts, that are not on their track's first lane */
    index_array moved_to;
};

/* While collecting. An instant is a span without length. */
void survey_span(struct survey *survey, struct track_id track, struct interval span);
void survey_flow(struct survey *survey, struct surveyed_flow flow, bool is_end);
void finish_survey(struct survey *survey);

/* Afterwards. */
const struct surveyed_flow *flow_start(const struct survey *survey, enum flow_kind kind,
                                       uint64_t id);
bool flow_is_whole(const struct survey *survey, enum flow_kind kind, uint64_t id);
/* Small numbers; no two threads or processes share one. The pid is 0 if it has no event. */
uint32_t perfetto_pid(const struct survey *survey, uint32_t pid);
struct track_id lane_track(const struct survey *survey, uint32_t lane);
/* For a flow, which needs any slice that starts there, the span ends at NO_INSTANT. */
struct track_id perfetto_track(const struct survey *survey, struct track_id track,
                               struct interval span);
