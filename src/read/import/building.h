/* Builds ranks from the rows of the frameworks' files, whichever format holds them. */
#pragma once

#include "model/job.h"

/* "13" or "step13"; NO_STEP for anything else. */
int64_t parse_step(const char *text);

/* One file's ranks, by the device or the rank that its rows name. */
struct rank_index {
    const char *path;
    struct job *job;
    struct map rank_of_key;
};

/* Valid until the next call. */
struct rank *rank_for(struct rank_index *index, int64_t device, int64_t number);

void add_step_row(struct rank *rank, struct rank_step step);

struct exchange_builder {
    struct rank *rank;
    struct texts *texts;
    struct map step_of_number, group_of_id, operator_of_type, link_of_id;
    struct interner link_ids;
};

struct exchange_builder start_exchanges(struct rank *rank, struct texts *texts);
void add_collective_row(struct exchange_builder *builder, int64_t step, const char *name,
                        const char *group, double elapsed_ms, double waited_ms);
/* Rows that only repeat others, such as allreduce-top1, are left out. */
void add_link_row(struct exchange_builder *builder, const char *name, struct rank_link link);
