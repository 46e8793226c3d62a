/* What one capture gives to the tables. */
#pragma once

#include "model/summary.h"
#include "query/sheet.h"

/* Something that whoever reads that table must be told. */
struct remark {
    enum relation_id table;
    const char *text;
};

struct extract {
    ARRAY(struct row_sheet *) sheets;
    ARRAY(struct remark) remarks;
    name_list metrics; /* the names of all its metric columns, wanted or not */
};

static inline bool needs_summaries(const struct demand *demand)
{
    return demand->tables[TABLE_CAPTURES] || demand->tables[TABLE_STEPS];
}

/* `summaries` may be empty unless they are needed. Steps are inferred where they are asked for. */
struct extract extract_rows(struct profile *profile, uint32_t capture,
                            const summary_list *summaries, const struct demand *demand);
