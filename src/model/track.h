/* What a timeline shows of one device: things that took time, and things that were sampled. */
#pragma once

#include "base/table.h"

struct track_slice {
    struct interval span; /* in the device's time, for the host's too */
    uint32_t subject;     /* a row of the track's subjects */
    uint32_t lane;        /* a thread or a stream */
    uint32_t step;        /* a place in the device's numbered steps, or NO_INDEX */
    uint32_t source;      /* its place in the profile's list of that kind */
};

typedef ARRAY(struct track_slice) slice_list;

enum track_kind {
    TRACK_MARKS,
    TRACK_OPERATORS,
    TRACK_CALLS,
    TRACK_DEVICE_MARKS,
    TRACK_KERNELS,
    TRACK_COLLECTIVES,
    TRACK_KINDS
};

struct slice_track {
    struct table *subjects; /* what the runs of one thing share; its name is the track's */
    slice_list slices;      /* by start */
};

/* Each moment is in at most one of these, and in none if a window leaves it out. */
enum band { BAND_COMPUTING, BAND_COMMUNICATION, BAND_IDLE, BAND_OUTSIDE_WORK, BANDS };

struct curve_sample {
    instant time;
    double value; /* until the next point; NAN where a window leaves samples out */
};

typedef ARRAY(struct curve_sample) curve_sample_list;

struct counter_curve {
    const char *group, *name, *unit;
    bool is_total, is_memory;
    curve_sample_list points; /* by time; at least one has a value */
};

typedef ARRAY(struct counter_curve) curve_list;
