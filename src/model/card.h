/* What `diff` and `cluster` know of one device, from a summary or from a framework's files. */
#pragma once

#include "base/texts.h"
#include "model/setup.h"

/* Times are microseconds. The first three add up to the whole. */
enum share { SHARE_COMPUTING, SHARE_COMMUNICATION, SHARE_IDLE, SHARE_WAITING, SHARES };

struct card_step {
    int64_t number;      /* NO_STEP for a whole capture */
    double time[SHARES]; /* the wait is part of communication, hidden or not; NAN if unknown */
};

enum { NO_STEP = -1 };

static inline double step_duration(const struct card_step *step)
{
    return step->time[SHARE_COMPUTING] + step->time[SHARE_COMMUNICATION] + step->time[SHARE_IDLE];
}

struct card_operator {
    text_id name, shape;
    double count, total_us;
    bool is_collective;
};

struct card_group {
    text_id group;
    int64_t ranks; /* 0 if unknown */
    double count;  /* of its collectives, without those from point to point */
};

/* A collective has one name on every rank of its group. */
struct card_arrival {
    text_id group, name;
    double duration_us;
};

/* Ranks count within the group; NO_RANK is unknown. The card itself is the source. */
struct card_link {
    text_id group, transport;
    int64_t source, destination;
    double megabytes, milliseconds;
};

/* Of two cards with one rank and host, that from the earlier kind of source counts. */
enum card_source {
    FROM_CAPTURE,
    FROM_SUMMARY,
    FROM_FRAMEWORK_FILES,
    FROM_CLUSTER_FILE,
    FROM_TUNING
};

struct card {
    const char *path;
    enum card_source source;
    int64_t rank, device; /* either may be NO_RANK */
    struct placement placement;
    text_id host, chip, window; /* TEXT_NA if unknown */
    int level;                  /* 0, 1 for any above, or -1 if unknown */
    bool rank_is_made_up, is_partial;
    bool sends; /* from point to point, as pipelines do */
    double kernel_us;
    struct card_step whole;
    ARRAY(struct card_step) steps;
    ARRAY(struct card_operator) operators;
    ARRAY(struct card_group) groups;
    ARRAY(struct card_arrival) arrivals;
    ARRAY(struct card_link) links;
};

typedef ARRAY(struct card) card_list;

/* The cards of a job. Texts are numbered as threads come by, so nothing may be ordered by id. */
struct deck {
    card_list cards;
    struct texts *texts;
    uint64_t shard_count;   /* that its summaries were made with, or 0 */
    ARRAY(uint64_t) shards; /* those that are here */
};

static inline struct card blank_card(const char *path, enum card_source source)
{
    return (struct card){
        path, source, NO_RANK, NO_RANK, NO_PLACEMENT, .level = -1, .whole = {.number = NO_STEP}};
}
