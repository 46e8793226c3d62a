/* A timeline in the Chrome trace format. Layers declare their processes and threads, and add
 * sections whose events are formatted later, in parallel. */
#pragma once

#include "base/number.h"
#include "export/exporter.h"

/* A row of the timeline. */
struct track_id {
    uint32_t pid;
    int64_t tid;
};

static inline uint64_t track_key(struct track_id track)
{
    return pair_key(track.pid, (uint32_t)track.tid);
}

struct declaration {
    struct track_id track;
    const char *name, *label; /* a thread has no label */
    int64_t sort_index;
    bool is_sorted;
};

struct timeline {
    const struct exporter *exporter;
    ARRAY(struct declaration) declarations; /* repeated in every slice of the file */
    struct map declared, device_of_pid;
    ARRAY(struct section) sections;
    uint64_t reserved_flows;
    struct track_id **collective_tracks; /* by device and collective, once their layer is added */
    struct survey *survey;               /* or NULL */
};

/* Where an item's events go. */
struct events {
    struct buffer *out;
    const struct exporter *exporter;
    uint32_t count;
    struct survey *survey;
    struct {
        struct track_id track;
        size_t size; /* 0 at first */
        char text[64];
    } last; /* the next event is mostly on the same track */
};

struct timeline *timeline_create(const struct exporter *exporter);

static inline uint32_t layer_pid(uint32_t process, unsigned sort_index, uint32_t device)
{
    return process << 10 | sort_index << 5 | device;
}

void declare_pid(struct timeline *timeline, uint32_t pid, const char *name, unsigned sort_index,
                 const char *label);
/* Gives the pid of a layer; `device` is NULL for the host. Declaring twice does no harm. */
uint32_t declare_process(struct timeline *timeline, const char *name, unsigned sort_index,
                         const struct device_setup *device);
bool is_declared(const struct timeline *timeline, struct track_id track);
void declare_thread(struct timeline *timeline, struct track_id track, const char *name);
void place_thread(struct timeline *timeline, struct track_id track, const char *name,
                  int64_t sort_index);
/* Named like "Stream 7". */
void declare_numbered(struct timeline *timeline, struct track_id track, const char *word);
/* Without a sort index. */
void name_thread(struct timeline *timeline, struct track_id track, const char *name);

/* The first of `count` new flow ids. Those below are the indices of the calls. */
uint64_t reserve_flows(struct timeline *timeline, uint64_t count);

/* `put_item` is called for each index below `count`, on any thread. The context is copied. */
typedef void put_item_events(struct events *events, const void *context, size_t index);
void add_events(struct timeline *timeline, size_t count, put_item_events *put_item,
                const void *context, size_t context_size);
