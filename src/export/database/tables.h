/* The tables of msprof_*.db, in the vendor's schema. A call's index is its connectionId, and a
 * launch's index is its globalTaskId. */
#pragma once

#include "export/database/database.h"
#include "export/exporter.h"

/* What a framework adds to the levels of calls. */
enum { KIND_OPERATOR = 50001, KIND_QUEUE, KIND_PYTHON, KIND_MSTX };

void write_profile_database(const struct exporter *exporter, struct staging *staging);

void write_capture_tables(struct database *db, const struct exporter *exporter);
void write_session_tables(struct database *db, const struct exporter *exporter);
void write_call_table(struct database *db, const struct profile *profile);
void write_task_tables(struct database *db, const struct profile *profile);
void write_communication_tables(struct database *db, const struct profile *profile);
void write_mark_tables(struct database *db, const struct profile *profile);
void write_sample_tables(struct database *db, const struct profile *profile);
void write_unit_tables(struct database *db, const struct profile *profile);

static inline void db_integer_if(struct database *db, bool is_known, int64_t value)
{
    if (is_known)
        db_integer(db, value);
    else
        db_null(db);
}

static inline void db_global_thread(struct database *db, uint32_t pid, uint32_t thread)
{
    db_integer(db, (int64_t)pair_key(pid, thread));
}
