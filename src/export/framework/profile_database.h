/* ascend_pytorch_profiler[_RANK].db and MindSpore's like: the capture's tables, and the
 * framework's after them. */
#pragma once

#include "export/database/tables.h"

#define RUN_DATABASE_KIND "framework_database"

void write_run_database(const struct exporter *exporter, struct staging *staging);

/* PYTORCH_API, with its stacks and its links to the capture's tables. */
void write_operator_tables(struct database *db, const struct profile *profile);
/* MEMORY_RECORD and OP_MEMORY. */
void write_allocator_tables(struct database *db, const struct profile *profile);
