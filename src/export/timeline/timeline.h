/* A timeline in the Chrome trace format. Layers declare their processes and threads, and add
 * sections whose events are formatted later, in parallel. */
#pragma once

#include "base/number.h"
#include "export/exporter.h"

struct timeline {
    const struct exporter *exporter;
    struct buffer metadata; /* repeated in every slice of the file */
    struct map declared;
    ARRAY(struct section) sections;
    uint64_t reserved_flows;
};

/* A row of the timeline. */
struct track_id {
    uint32_t pid;
    int64_t tid;
};

/* Where an item's events go. */
struct events {
    struct buffer *out;
    const struct exporter *exporter;
    uint32_t count;
};

struct timeline *timeline_create(const struct exporter *exporter);
/* Adds NAME_STAMP.json, unless the timeline is empty. */
void add_timeline(struct timeline *timeline, document_list *documents, const char *name);

/* Gives the pid of a layer; `device` is NULL for the host. Declaring twice does no harm. */
uint32_t declare_process(struct timeline *timeline, const char *name, unsigned sort_index,
                         const struct device_setup *device);
bool is_declared(const struct timeline *timeline, struct track_id track);
void declare_thread(struct timeline *timeline, struct track_id track, const char *name);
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
