/* Each adds one output's rows to a dataset. Ids that an exporter numbers as it likes are replaced
 * by what they stand for. `device` is that of the folder, or ON_HOST. */
#pragma once

#include "verify/rows.h"

void read_csv_rows(struct dataset *set, const name_list *slices, int32_t device);
/* A part for each layer. */
void read_timeline_rows(struct dataset *set, const name_list *slices, int32_t device);
/* The communication analyses: a row for each object. */
void read_nested_rows(struct dataset *set, const name_list *slices, int32_t device);
/* A part for each table. */
void read_database_rows(struct dataset *set, const name_list *slices, int32_t device);
