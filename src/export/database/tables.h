/* The tables of msprof_*.db, in the vendor's schema. A call's index is its connectionId, and a
 * launch's index is its globalTaskId. */
#pragma once

#include "export/database/database.h"
#include "export/exporter.h"

void write_profile_database(const struct exporter *exporter, struct staging *staging);

void write_session_tables(struct database *db, const struct exporter *exporter);
void write_call_table(struct database *db, const struct exporter *exporter);
void write_task_tables(struct database *db, const struct exporter *exporter);
void write_communication_tables(struct database *db, const struct exporter *exporter);
void write_mark_tables(struct database *db, const struct exporter *exporter);
void write_sample_tables(struct database *db, const struct exporter *exporter);

/* A call's index, or -1. */
static inline void db_global_thread(struct database *db, uint32_t pid, uint32_t thread)
{
    db_integer(db, (int64_t)pair_key(pid, thread));
}
